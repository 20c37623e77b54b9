import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import type * as Yaml from 'yaml';
import { readText } from '#config';
import type { Files } from '#stages';

/** A project as its own files declare it. A plugin is not shown what other plugins have inferred. */
export interface Project {
  name: string;
  tags: string[];
}

interface Manifest {
  name?: string;
  tags?: string[];
  keywords?: string[];
  private?: boolean;
  nx?: { name?: string; tags?: string[] };
  workspaces?: string[] | { packages?: string[] };
}

/** Gives a way to ask which project, if any, has its root in a folder. Giving a target to any other would make it one. */
export function projectReader(files: Files): (root: string) => Project | undefined {
  const read = (file: string): Manifest | undefined =>
    files.has(file) ? files.json<Manifest>(file) : undefined;
  let matcher: ReturnType<typeof packageMatcher> | undefined;
  const isPackage = (root: string) => (matcher ??= packageMatcher(files))(root);

  return (root) => {
    const project = read(posix.join(root, 'project.json'));
    const manifest =
      project || isPackage(root) || root === '.' ? read(posix.join(root, 'package.json')) : undefined;
    if (!project && !(manifest && (isPackage(root) || manifest.nx))) return undefined;
    const npmTags = manifest
      ? [
          `npm:${manifest.private ? 'private' : 'public'}`,
          ...(manifest.keywords ?? []).map((word) => `npm:${word}`),
        ]
      : [];
    return {
      name: project?.name ?? manifest?.nx?.name ?? manifest?.name ?? posix.basename(root),
      tags: [...(project?.tags ?? []), ...(manifest?.nx?.tags ?? []), ...npmTags],
    };
  };
}

/** Patterns as in `nx run-many --projects`: names, `tag:` and `directory:`, with `*`, and `!` to leave out. */
export function projectMatcher(
  patterns: readonly string[],
): (project: Project & { root: string }) => boolean {
  return matcherOf(patterns[0]?.startsWith('!') ? ['*', ...patterns] : patterns, (pattern) => {
    const [, kind = 'name', glob = ''] = /^(?:(name|tag|directory):)?(.*)$/s.exec(pattern) ?? [];
    const matches = picomatch(glob || '!*', { bash: kind !== 'directory' });
    return ({ name, tags, root }) =>
      (kind === 'tag' ? tags : [kind === 'name' ? name : root]).some((text) => matches(text));
  });
}

function packageMatcher(files: Files): (root: string) => boolean {
  const { workspaces = [] } = files.json<Manifest>('package.json');
  const pnpm = 'pnpm-workspace.yaml';
  const listed = files.has(pnpm)
    ? (yaml().parse(readText(join(files.root, pnpm), pnpm)) as { packages?: string[] } | null)
    : undefined;
  const globs = [
    ...(Array.isArray(workspaces) ? workspaces : (workspaces.packages ?? [])),
    ...(listed?.packages ?? []),
  ];
  return matcherOf(globs, (glob) => picomatch(posix.normalize(glob).replace(/\/$/, '')));
}

/** The last pattern that matches decides. */
function matcherOf<T>(patterns: readonly string[], compile: (pattern: string) => (subject: T) => boolean) {
  const rules = patterns.map((pattern) => ({
    include: !pattern.startsWith('!'),
    matches: compile(pattern.replace(/^!/, '')),
  }));
  return (subject: T) => rules.findLast(({ matches }) => matches(subject))?.include ?? false;
}

/** Every Nx command reads the projects, and only a pnpm workspace needs this. */
function yaml(): typeof Yaml {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('yaml') as typeof Yaml;
}
