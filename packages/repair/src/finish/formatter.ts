// Asks the workspace's formatter how it would lay out some texts.
import { writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { diagnose } from '#diagnose';
import { groupBy, parentOf, readSaved } from '#disk';
import { callOf, detectTools, Files, isDeclaredIn, limitTo, type ToolUse, upFrom } from '#pipeline';
import type { RepairStep } from '../state/step';

const MANIFESTS = ['package.json', 'project.json', 'pyproject.toml'];
const PYTHON = /\.(pyi?|ipynb)$/;

/** By their paths from the workspace's root. */
export type Texts = Map<string, string>;

interface Formatter {
  use: ToolUse;
  folder: string;
}

/** For each file that has any which is installed, the likeliest first. */
export function findFormatters(paths: readonly string[], workspace: string): Map<string, Formatter[]> {
  const files = new Files(workspace);
  const findFolder = (path: string) =>
    upFrom(parentOf(path)).find((folder) => MANIFESTS.some((name) => files.has(posix.join(folder, name)))) ??
    '';
  return new Map(
    [...groupBy(paths, findFolder)].flatMap(([folder, ofFolder]) => {
      const project = { name: '', folder, targets: {}, holdsOthers: false };
      const uses = detectTools(files, project, 'format', { withRivals: true });
      // Settings may be left over from a formatter that only some other package still brings.
      const rank = ({ tool, config }: ToolUse) =>
        Number(config !== undefined) * 2 + Number(upFrom(folder).some((up) => isDeclaredIn(files, up, tool)));
      const installed = (Array.isArray(uses) ? uses : [])
        .filter((use) => 'command' in callOf(use, [], { workspace, folder }))
        .sort((left, right) => rank(right) - rank(left));
      return ofFolder.flatMap((path) => {
        const fitting = installed
          .filter(({ tool }) => tool.language.sources.test('a.py') === PYTHON.test(path))
          .filter(({ config }, index) => index === 0 || config !== undefined);
        return fitting.length > 0 ? [[path, fitting.map((use) => ({ use, folder }))] as const] : [];
      });
    }),
  );
}

/** Two formatters may share a workspace's files. One that leaves blank lines at the end of a file ignores that file. */
export async function chooseFormatters(
  texts: Texts,
  candidates: ReadonlyMap<string, Formatter[]>,
  step: RepairStep,
): Promise<Map<string, Formatter>> {
  const chosen = new Map(
    [...candidates].flatMap(([path, [first]]) => (first ? [[path, first] as const] : [])),
  );
  const contested = [...texts].filter(([path]) => Number(candidates.get(path)?.length) > 1);
  const padded: Texts = new Map(contested.map(([path, text]) => [path, `${text}\n\n\n`]));
  for (const [path, text] of (await formatTexts(padded, chosen, step)).formatted) {
    const second = candidates.get(path)?.[1];
    if (second && text === padded.get(path)) chosen.set(path, second);
  }
  return chosen;
}

/**
 * Each text stands at its own path for the call, so that the formatter's settings and ignore files apply. The step must
 * be of a tree that nobody else edits.
 */
export async function formatTexts(
  texts: Texts,
  formatters: ReadonlyMap<string, Formatter>,
  { workspace, context }: RepairStep,
): Promise<{ formatted: Texts; fault?: string }> {
  const read = (): Texts =>
    new Map([...texts].map(([path, text]) => [path, readSaved(join(workspace, path)) ?? text]));
  const write = (written: Texts) =>
    written.forEach((text, path) => writeFileSync(join(workspace, path), text));
  const jobs = [...formatters].filter(([path]) => texts.has(path));
  const calls = [
    ...groupBy(jobs, ([, { use }]) =>
      JSON.stringify([use.tool.name, use.cwd, use.forFiles?.(['a.py'])]),
    ).values(),
  ].flatMap((alike) => {
    const [[, { use, folder }]] = alike;
    return limitTo(
      alike.map(([path]) => path),
      [use],
    ).map(({ fix = [] }) => callOf(use, fix, { workspace, folder }));
  });

  const present = read();
  let fault: string | undefined;
  write(texts);
  try {
    for (const call of calls) {
      if ('problem' in call) continue;
      const ending = await context.run(call.command, call.options);
      const { output, exitCode } = ending;
      const hasNoFile = jobs.some(([, { use }]) => use.tool.foundNothing?.test(output));
      if (exitCode !== 0 && !hasNoFile)
        fault ??= diagnose({ command: '', output, exitCode: exitCode ?? 1 }).summary;
      // It may have written half a file.
      if (ending.signal) return { formatted: texts, fault };
    }
    return { formatted: read(), fault };
  } finally {
    write(present);
  }
}
