import { writeFileSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { z } from 'zod';
import { isBenchmark } from '#config';
import { hideKeys, Scope, toPatterns } from '#core';
import { readSaved, treePath } from '#disk';
import { oneOrMore, script, type StepFields, text } from '../fields/schemas';
import { defineKind, type Step } from './kind';

const BEFORE = 'the tree before the run';

export const benchmarkKind = defineKind({
  key: 'benchmark',
  fields: {
    benchmark: z
      .enum(['faster', 'no-slower'])
      .describe(
        'What the edits so far must do to the benchmarks. With "faster", one must gain and none lose.',
      ),
    files: oneOrMore(text)
      .optional()
      .describe("Globs, from the project's root. Default: all its benchmarks."),
    threshold: z.number().min(0).optional().describe('The least change that counts, in percent. Default 10.'),
    prepare: script
      .optional()
      .describe("A command that builds the copy of the earlier tree, in the workspace's root."),
  },
  exclusive: true,
  comparative: true,
  describe: ({ benchmark }) => `benchmark: ${benchmark}`,
  async execute(spec, step) {
    const { benchmark: goal, files: globs, threshold, prepare } = spec;
    const { env = {} } = spec as StepFields;
    const { tree, context, workspace, job } = step;
    const { BenchmarkError, changesOf, faultsOf, renderResults, runBenchmarks } = await import('#bench');
    const results = await runBenchmarks({
      place: { root: tree.root, workspace },
      folder: job.folder,
      files: benchmarksOf(step, globs),
      threshold,
      against: { label: BEFORE, copy: (into) => tree.copyStart(into), prepare },
      env: { ...context.env, ...hideKeys(Object.keys(env)) },
      signal: context.signal,
    }).catch((error: unknown) => {
      throw error instanceof BenchmarkError ? { message: error.message } : error;
    });
    const file = join(context.artifactsDir, 'results.json');
    writeFileSync(file, JSON.stringify(results));
    const gained = results.cases.some(({ change }) => change?.verdict === 'faster');
    const faults = [
      ...faultsOf(results),
      ...(goal === 'faster' && !gained ? ['no benchmark is measurably faster'] : []),
    ];
    return {
      outputs: { log: changesOf(results) },
      artifacts: [file],
      error: faults.length > 0 ? { message: faults.join('; '), digest: renderResults(results) } : undefined,
    };
  },
});

/** Those that were there at the start, from the workspace's root. An edit to one would prove nothing of the code. */
function benchmarksOf({ tree, workspace, job }: Step, globs = ['.']): string[] {
  const scope = new Scope(toPatterns(treePath(tree.root, join(workspace, job.folder)) ?? '', globs));
  const found = tree
    .filesAtStart()
    .filter(
      ({ path, after }) =>
        scope.contains(path) && isBenchmark(posix.basename(path), () => tree.text(after) ?? ''),
    );
  if (found.length === 0)
    throw { message: 'there is no benchmark to run. Make one with: nx g nx-knack:benchmark' };
  return found.map(({ path, after }) => {
    const file = join(tree.root, path);
    if (readSaved(file) !== tree.text(after))
      throw { message: `the edits change ${path}, so it cannot judge them` };
    return relative(workspace, file);
  });
}
