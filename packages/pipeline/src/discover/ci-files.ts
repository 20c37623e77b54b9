// The shell commands that a workspace's CI runs on a pull request.
import { posix } from 'node:path';
import { InputError, parseYaml } from '#config';
import type { Files } from '../tools/files';

const GITHUB_FOLDERS = ['.github/workflows', '.gitea/workflows', '.forgejo/workflows'];
const OTHER_FILES = [
  '.gitlab-ci.yml',
  '.circleci/config.yml',
  'azure-pipelines.yml',
  'bitbucket-pipelines.yml',
  '.buildkite/pipeline.yml',
];
const COMMAND_KEYS = ['run', 'script', 'command', 'commands', 'bash'];
/** A step or job with one of these may fail without failing CI. */
const MAY_FAIL = ['continue-on-error', 'continueOnError', 'allow_failure', 'soft_fail'];

interface CiFile {
  file: string;
  commands: string[];
}

type Node = Record<string, unknown>;

/** Also gives a note for each file that cannot be read. */
export function readCiFiles(files: Files): { found: CiFile[]; notes: string[] } {
  const notes: string[] = [];
  const read = (file: string) => {
    try {
      // GitLab's `!reference` and its like mean nothing to a parser, and name no command.
      const text = files.text(file).replace(/(?<=(?:^\s*-|:) +)!\w+(?= )/gm, '');
      return { file, data: Object(parseYaml(text, file).data) as Node };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      notes.push(`Not read: ${error.message}`);
      return [];
    }
  };
  const workflows = GITHUB_FOLDERS.flatMap((folder) =>
    files.namesIn(folder).map((name) => posix.join(folder, name)),
  )
    .filter((file) => /\.ya?ml$/.test(file))
    .flatMap(read);
  const on = (...events: string[]) =>
    workflows.filter(({ data }) => events.some((event) => eventsOf(data).includes(event)));
  const proposed = on('pull_request', 'pull_request_target', 'merge_group');
  const chosen = [
    ...(proposed.length > 0 ? proposed : on('push')),
    ...OTHER_FILES.filter((file) => files.has(file)).flatMap(read),
  ];

  const followed = new Set<string>();
  /** A workflow or an action of the same repository. */
  const follow = (uses: string): string[] => {
    const file = ['', 'action.yml', 'action.yaml']
      .map((name) => posix.join(uses, name))
      .find((one) => files.has(one));
    if (!file || followed.has(file)) return [];
    followed.add(file);
    return [read(file)].flat().flatMap(({ data }) => commandsIn(data, follow));
  };
  return { found: chosen.map(({ file, data }) => ({ file, commands: commandsIn(data, follow) })), notes };
}

function eventsOf({ on }: Node): unknown[] {
  return typeof on === 'object' && !Array.isArray(on) ? Object.keys(on ?? {}) : [on].flat();
}

function commandsIn(value: unknown, follow: (uses: string) => string[]): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => commandsIn(item, follow));
  if (typeof value !== 'object' || value === null) return [];
  const node = value as Node;
  const isForTags = [node.only].flat().every((ref) => ref === 'tags');
  if (isForTags || MAY_FAIL.some((key) => node[key] === true) || node.when === 'manual' || node.if === false)
    return [];

  const commands = Object.entries(node).flatMap(([key, inner]) => {
    if (key === 'uses' && typeof inner === 'string' && inner.startsWith('./')) return follow(inner);
    if (key === 'strategy' || key === 'with' || key === 'env') return [];
    const own = COMMAND_KEYS.includes(key) ? [inner].flat().filter((line) => typeof line === 'string') : [];
    return [...own, ...commandsIn(inner, follow)];
  });
  const { matrix } = Object(node.strategy) as Node;
  return commands.flatMap((command) => fillMatrix(command, Object(matrix) as Node));
}

/** One command for each value of the matrix that it names. */
function fillMatrix(command: string, matrix: Node): string[] {
  const included = Array.isArray(matrix.include) ? (matrix.include as unknown[]) : [];
  for (const [expression, key = ''] of command.matchAll(/\$\{\{\s*matrix\.([\w-]+)\s*\}\}/g)) {
    const all = [matrix[key], ...included.map((one) => (Object(one) as Node)[key])].flat();
    const values = all.filter((one): one is string => typeof one === 'string' && !one.includes('${{'));
    if (values.length > 0)
      return values.flatMap((one) =>
        fillMatrix(
          command.replaceAll(expression, () => one),
          matrix,
        ),
      );
  }
  return [command];
}
