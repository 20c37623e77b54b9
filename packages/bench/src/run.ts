import { cpSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { InputError } from '#config';
import { copyWorkingTree, type Environment, inScratch, linkPackages, runCommands } from '#core';
import type { WorkspacePaths } from '#disk';
import { type Bed, measure, type Measured, outlinesOf, type Side } from './measure';
import { BenchmarkError } from './process';
import {
  baselineShift,
  changeOf,
  growthOf,
  isUnclear,
  machine,
  pairedShift,
  resultOf,
  type Results,
  VERSION,
} from './results';
import type { Baseline } from './stored';

const COMPARED_ROUNDS = 10;
const THRESHOLD = 10;

interface BenchmarkRequest {
  place: Pick<WorkspacePaths, 'root' | 'workspace'>;
  /** The project's root and its benchmarks, from the workspace's root. */
  folder: string;
  files: string[];
  /** Only the benchmarks with this in their name. */
  filter?: string;
  rounds?: number;
  /** In percent. */
  threshold?: number;
  /** Other code to compare with: `copy` writes its tree to a folder, and `prepare` is a command that builds it. */
  against?: { label: string; copy(into: string): unknown; prepare?: string };
  baseline?: Baseline;
  /** The results are to be a baseline, and so need as many rounds as a comparison. */
  forBaseline?: boolean;
  env: Environment;
  signal: AbortSignal;
}

export function runBenchmarks(request: BenchmarkRequest): Promise<Results> {
  const { against, baseline } = request;
  const threshold = (request.threshold ?? THRESHOLD) / 100;
  if (baseline && baseline.machine !== machine())
    throw new InputError(
      `The baseline is of ${baseline.machine}, and this is ${machine()}. Compare with a git ref instead: --against=main`,
    );
  return inScratch(async (scratch) => {
    const { suites, notes } = await measureAll(request, threshold, scratch);
    const all = suites.flatMap(({ name, cases }) =>
      cases.map((measured) => ({ measured, result: resultOf(name, measured) })),
    );
    // Each case is a chance of a false alarm, so they share the 5%.
    const alpha = 0.05 / all.length;
    const cases = all.map(({ measured, result }) => {
      const saved = baseline?.cases[result.id];
      if (baseline && !saved) notes.push(`${result.id} is not in the baseline.`);
      const shift =
        measured.turns.length > 1
          ? pairedShift(measured, alpha)
          : saved && baselineShift(saved, result.rounds, alpha);
      return { ...result, change: shift && changeOf(shift, threshold) };
    });
    const figures = suites
      .flatMap((suite) => suite.figures)
      .map((one) => ({
        ...one,
        missed: !(one.value >= (one.atLeast ?? -Infinity) && one.value <= (one.atMost ?? Infinity)),
      }));
    const label = against?.label ?? (baseline && 'the baseline');
    return {
      version: VERSION,
      at: new Date().toISOString(),
      machine: machine(),
      against: label,
      cases,
      growth: growthOf(cases),
      figures,
      notes,
    };
  });
}

async function measureAll(request: BenchmarkRequest, threshold: number, scratch: string) {
  const { place, folder, files, filter = '', against, baseline, forBaseline, env, signal } = request;
  const current: Side = { workspace: place.workspace };
  const earlier = against && (await sideIn(join(scratch, 'earlier'), request, against));
  let spare: Side | undefined;
  const suites: {
    name: string;
    cases: Measured[];
    figures: Awaited<ReturnType<typeof measure>>['figures'];
  }[] = [];
  const notes: string[] = [];
  for (const file of files) {
    const bed: Bed = { file, folder, scratch, env, signal };
    const stem = relative(folder, file)
      .replaceAll('\\', '/')
      .replace(/\.bench\.\w+$/, '');
    const outlines = await outlinesOf(current, bed);
    const other = earlier && (await ifItLoads(earlier, bed, notes));
    for (const outline of outlines) {
      const short =
        files.filter((one) => basename(one) === basename(file)).length > 1 ? stem : basename(stem);
      const name = outline.name === 'default' ? short : `${short}.${outline.name}`;
      if (!name.includes(filter)) continue;
      // A workflow edits files, and those must not be the user's.
      const own = outline.runsWorkflows
        ? (spare ??= await sideIn(join(scratch, 'current'), request, {
            copy: (into) => copyWorkingTree(place.root, into),
          }))
        : current;
      const rounds = Math.max(
        request.rounds ?? outline.rounds,
        other || baseline || forBaseline ? COMPARED_ROUNDS : 1,
      );
      const unclear = other && ((one: Measured) => isUnclear(one, threshold));
      const sides = other ? [own, other] : [own];
      suites.push({ name, ...(await measure({ ...outline, rounds }, sides, bed, unclear)) });
    }
  }
  if (suites.length === 0) throw new InputError(`No benchmark has "${filter}" in its name.`);
  return { suites, notes };
}

/** A copy gets today's benchmarks, so that only the code differs. */
async function sideIn(
  root: string,
  { place, files, env, signal }: BenchmarkRequest,
  { label, copy, prepare }: Partial<BenchmarkRequest['against']> & { copy(into: string): unknown },
): Promise<Side> {
  copy(root);
  const workspace = join(root, relative(place.root, place.workspace));
  for (const file of files) cpSync(join(place.workspace, file), join(workspace, file));
  linkPackages(place.root, root);
  const { error } = prepare
    ? await runCommands([prepare], { cwd: workspace, env: { ...env, NX_DAEMON: 'false' }, signal })
    : {};
  if (error) throw new BenchmarkError(`On ${label}, ${error.message}\n${error.digest ?? ''}`.trim());
  return { workspace, label };
}

/** A new benchmark may import code that the earlier side does not have. */
async function ifItLoads(side: Side, bed: Bed, notes: string[]): Promise<Side | undefined> {
  try {
    await outlinesOf(side, bed);
    return side;
  } catch (error) {
    if (!(error instanceof BenchmarkError)) throw error;
    notes.push(`Not compared: ${error.message.split('\n')[0]}`);
    return undefined;
  }
}
