// Asks the workspace's formatter how it would lay out some texts.
import { writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { diagnose } from '#diagnose';
import { groupBy, parentOf, readIfFile } from '#disk';
import { callOf, detectTools, Files, limitTo, type ToolUse, upFrom } from '#pipeline';
import type { RepairStep } from '../state/step';

const MANIFESTS = ['package.json', 'project.json', 'pyproject.toml'];
const PYTHON = /\.(pyi?|ipynb)$/;

/** By their paths from the workspace's root. */
export type Texts = Map<string, string>;

export interface Formatter {
  use: ToolUse;
  folder: string;
}

/** For each file that has one which is installed. */
export function findFormatters(paths: readonly string[], workspace: string): Map<string, Formatter> {
  const files = new Files(workspace);
  const findFolder = (path: string) =>
    upFrom(parentOf(path)).find((folder) => MANIFESTS.some((name) => files.has(posix.join(folder, name)))) ??
    '';
  return new Map(
    [...groupBy(paths, findFolder)].flatMap(([folder, ofFolder]) => {
      const uses = detectTools(files, { name: '', folder, targets: {}, holdsOthers: false }, 'format');
      const installed = (Array.isArray(uses) ? uses : []).filter(
        (use) => 'command' in callOf(use, [], { workspace, folder }),
      );
      return ofFolder.flatMap((path) => {
        const use = installed.find(({ tool }) => tool.language.sources.test('a.py') === PYTHON.test(path));
        return use ? [[path, { use, folder }] as const] : [];
      });
    }),
  );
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
    new Map([...texts].map(([path, text]) => [path, readIfFile(join(workspace, path)) ?? text]));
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
