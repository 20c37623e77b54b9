import { basename } from 'node:path';
import { readHistory } from '#bench';
import { requireRun, scrubberFor } from '#core';
import { groupBy, messageOf, type WorkspacePaths } from '#disk';
import { listInstincts } from '#learning';
import { editsOf, unifiedDiffOf } from '#report';
import { latestComparison } from '../compare/log';
import { describeStandings, standingsOf } from '../compare/standings';
import { readRuns } from '../history/read';
import { savingsOf } from '../history/savings';
import type { ReportData } from './shape';

const MOST_DIFFS = 200;
const LONGEST_DIFF = 30_000;

export async function gather(place: WorkspacePaths): Promise<ReportData> {
  const runs = readRuns(place).reverse();
  const diffs: ReportData['diffs'] = {};
  for (const { runId } of runs
    .filter(({ parts }) => parts.some(({ files }) => files > 0))
    .slice(0, MOST_DIFFS))
    diffs[runId] = await diffOf(place, runId);
  const instincts = listInstincts(place).instincts.map(
    ({ id, trigger, action, evidence, confidence, scope, status, shown, helped, harmed }) => ({
      id,
      trigger,
      action,
      evidence,
      confidence,
      scope,
      status,
      shown,
      helped,
      harmed,
    }),
  );
  const comparison = latestComparison(place.stateDir);
  return {
    workspace: basename(place.workspace),
    madeAt: Date.now(),
    runs,
    diffs,
    savings: savingsOf(runs),
    ...scrubberFor(process.env, {}).value({ instincts, benchmarks: benchmarksOf(place) }),
    comparison: comparison && describeStandings(standingsOf(comparison)),
  };
}

async function diffOf(place: WorkspacePaths, runId: string): Promise<string> {
  try {
    const diff = await unifiedDiffOf(place, editsOf(requireRun(place.stateDir, runId)));
    return diff.length > LONGEST_DIFF
      ? `${diff.slice(0, LONGEST_DIFF)}\nThe rest: knack diff ${runId}`
      : diff;
  } catch (error) {
    return `It cannot be shown: ${messageOf(error)}`;
  }
}

function benchmarksOf({ stateDir }: WorkspacePaths): ReportData['benchmarks'] {
  const all = readHistory(stateDir).flatMap(({ project, at, machine, cases }) =>
    cases.map(({ id, median, quantiles }) => ({
      name: `${project}, ${id}`,
      at,
      machine,
      ms: median,
      quantiles,
    })),
  );
  return [...groupBy(all, ({ name }) => name)].map(([name, own]) => ({
    name,
    quantiles: own.at(-1)?.quantiles ?? [],
    trend: own.filter(({ machine }) => machine === own.at(-1)?.machine).map(({ at, ms }) => ({ at, ms })),
  }));
}
