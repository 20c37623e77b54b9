// A scenario on disk: setting it up, and judging what has become of it.
import { lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { OUTER_NX_ENV } from '#checks';
import { configuration, InputError } from '#config';
import { copyCommit, copyPackages, inScratch, type Values } from '#core';
import { ancestorsOf, type WorkspacePaths } from '#disk';
import { askAlone, pathWithTools, readerFor } from '#workflow';
import { loadScenarios, type Scenario, SCENARIOS } from './scenario';

export function setUp(scenario: Scenario, place: WorkspacePaths, tree: string): void {
  mkdirSync(tree, { recursive: true });
  if (scenario.commit) {
    copyCommit(place.root, scenario.commit, tree);
    rmSync(join(tree, SCENARIOS), { recursive: true, force: true });
    copyPackages(place.root, tree);
  }
  writeFiles(tree, scenario.files);
  mkdirSync(join(tree, scenario.folder), { recursive: true });
}

/** Whatever is in the way is removed, so that nothing is written through a link that an agent left. */
export function writeFiles(tree: string, files: Record<string, string | null>): void {
  for (const [path, content] of Object.entries(files)) {
    for (const folder of ancestorsOf(posix.normalize(path)).toSorted())
      if (lstatSync(join(tree, folder), { throwIfNoEntry: false })?.isDirectory() === false)
        rmSync(join(tree, folder));
    const file = join(tree, path);
    rmSync(file, { recursive: true, force: true });
    if (content === null) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  }
}

export async function isSolved(
  scenario: Scenario,
  tree: string,
  answer: Values,
  signal: AbortSignal,
): Promise<boolean> {
  const { judge } = scenario;
  if (!judge || scenario.kind === 'answer')
    return Object.entries(scenario.answer ?? {}).every(([key, value]) =>
      isDeepStrictEqual(answer[key], value),
    );
  writeFiles(tree, judge.files);
  const output = await outputIfPasses(judge.run, scenario, tree, signal);
  return output?.includes(judge.prints ?? '') ?? false;
}

export async function proveScenarios(
  place: WorkspacePaths,
  only: string[] | undefined,
  signal: AbortSignal,
): Promise<string[]> {
  const scenarios = loadScenarios(place.workspace, only);
  for (const scenario of scenarios) await prove(scenario, place, signal);
  return scenarios.map(({ name }) => name);
}

/** Throws unless the scenario fails as it is given, and passes with its solution. */
export async function prove(scenario: Scenario, place: WorkspacePaths, signal: AbortSignal): Promise<void> {
  const refuse = (why: string) => new InputError(`The scenario "${scenario.name}" proves nothing: ${why}.`);
  const { schema, answer = {}, repair, solution = {} } = scenario;
  const fault = schema && readerFor(schema)(JSON.stringify(answer)).fault;
  if (fault) throw refuse(`its answer does not fit its schema: ${fault}`);
  for (const solved of [false, true]) {
    await inScratch(async (scratch) => {
      const tree = join(scratch, 'tree');
      setUp(scenario, place, tree);
      if (solved) writeFiles(tree, solution);
      const wrongly = solved ? 'fails with the solution' : 'passes before any edit';
      if (repair && ((await outputIfPasses(repair, scenario, tree, signal)) !== undefined) !== solved)
        throw refuse(`\`${repair}\` ${wrongly}`);
      if ((await isSolved(scenario, tree, solved ? answer : {}, signal)) !== solved)
        throw refuse(`its judge ${wrongly}`);
    });
  }
}

async function outputIfPasses(
  command: string,
  { folder, timeout }: Scenario,
  tree: string,
  outer: AbortSignal,
) {
  const signal = AbortSignal.any([outer, AbortSignal.timeout(configuration().milliseconds(timeout))]);
  const env = { ...OUTER_NX_ENV, ...pathWithTools([join(tree, folder), tree]) };
  const output = await askAlone(({ run }) => run(command), { cwd: join(tree, folder), env, signal }).then(
    ({ stdout }) => stdout,
    () => undefined,
  );
  outer.throwIfAborted();
  return output;
}
