import { join, posix } from 'node:path';
import type { ExecutorContext } from '@nx/devkit';
import {
  addToHistory,
  BASELINE_FILE,
  faultsOf,
  readBaseline,
  renderResults,
  runBenchmarks,
  saveBaseline,
} from '#bench';
import { OUTER_NX_ENV } from '#checks';
import { InputError } from '#config';
import { copyCommit, hideKeys, scrubberFor } from '#core';
import { locate } from '#disk';
import { folderOf } from '../../inference/graph';
import { guarded, writeResults } from '../plain';

export interface BenchmarkOptions {
  files?: string[];
  filter?: string;
  rounds?: number;
  against?: string | number;
  prepare?: string;
  baseline?: boolean;
  saveBaseline?: boolean;
  threshold?: number;
}

export default function benchmark(
  options: BenchmarkOptions,
  context: ExecutorContext,
): Promise<{ success: boolean }> {
  return guarded(context.root, async (signal) => {
    const { files = [], filter, rounds, threshold, prepare } = options;
    const ref = options.against?.toString();
    const project = context.projectName ?? '';
    if (files.length === 0)
      throw new InputError(
        `${project} has no benchmark. Make one with: nx g nx-knack:benchmark <name> --project ${project}`,
      );
    if (ref && options.baseline) throw new InputError('Give either --against or --baseline, and not both.');
    const place = locate(context.root);
    const folder = folderOf(context.projectGraph.nodes[project]?.data.root ?? '');
    const shown = posix.join(folder, BASELINE_FILE);
    const results = await runBenchmarks({
      ...{ place, folder, files, filter, rounds, threshold, signal },
      against: ref ? { label: ref, copy: (into) => copyCommit(place.root, ref, into), prepare } : undefined,
      baseline: options.baseline ? readBaseline(join(place.workspace, shown), shown) : undefined,
      forBaseline: options.saveBaseline,
      env: { ...process.env, ...OUTER_NX_ENV, ...hideKeys() },
    });
    const scrubber = scrubberFor(process.env, {});
    process.stdout.write(scrubber.text(renderResults(results)));
    writeResults(context, results);
    addToHistory(place.stateDir, scrubber.value({ ...results, project }));
    const faults = faultsOf(results);
    for (const fault of faults) process.stdout.write(`Failed: ${scrubber.text(fault)}.\n`);
    if (options.saveBaseline) {
      saveBaseline(join(place.workspace, shown), shown, results);
      process.stdout.write(`Saved ${shown}.\n`);
    }
    return faults.length === 0;
  });
}
