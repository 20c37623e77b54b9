import { basename } from 'node:path';
import { readHistory } from '#bench';
import { requireRun, scrubberFor } from '#core';
import { groupBy, type WorkspacePaths } from '#disk';
import { listInstincts, rulesOf, type StoredInstinct } from '#learning';
import type { Maker } from '#repair';
import { isSameEdit } from '#rules';
import { latestComparison } from '../compare/log';
import { describeStandings, standingsOf } from '../compare/standings';
import { readRuns } from '../history/read';
import { savingsOf } from '../history/savings';
import type { RunRecord } from '../history/shape';
import { reviewRun } from './review';
import type { ReportData } from './shape';

/** A browser must be able to open the page. A diff is whole or absent, and the newest come first. */
const ROOM_FOR_DIFFS = 50 * 2 ** 20;

export async function gather(place: WorkspacePaths): Promise<ReportData> {
  const runs = readRuns(place).reverse();
  const reviews: ReportData['reviews'] = {};
  const kept: Maker[][] = [];
  let room = ROOM_FOR_DIFFS;
  for (const { runId } of runs.filter(hasReview)) {
    const reviewed = await reviewRun(requireRun(place.stateDir, runId), { withPatch: room > 0 });
    reviews[runId] = reviewed.review;
    kept.push(reviewed.kept);
    room -= reviewed.size;
  }
  const instincts = listInstincts(place).instincts.map((instinct) => {
    const { id, trigger, action, evidence, confidence, scope, status, shown, helped, harmed } = instinct;
    const mended = countMended(instinct, kept);
    return { id, trigger, action, evidence, confidence, scope, status, shown, helped, harmed, mended };
  });
  const comparison = latestComparison(place.stateDir);
  return {
    workspace: basename(place.workspace),
    madeAt: Date.now(),
    runs,
    reviews,
    savings: savingsOf(runs),
    ...scrubberFor(process.env, {}).value({ instincts, benchmarks: benchmarksOf(place) }),
    comparison: comparison && describeStandings(standingsOf(comparison)),
  };
}

function hasReview({ status, parts }: RunRecord): boolean {
  return (
    status !== 'succeeded' ||
    parts.some(({ files, tasks }) => files > 0 || tasks.some(({ type }) => type === 'fix'))
  );
}

/** A rule does most of its work in the run that teaches it, before there is an instinct to count that. */
function countMended(
  instinct: StoredInstinct,
  makersByRun: Maker[][],
): { sites: number; runs: number } | undefined {
  const rules = rulesOf(instinct).map(({ rule }) => rule);
  const isOfInstinct = (used: NonNullable<Maker['rule']>) =>
    rules.some((rule) => isSameEdit(rule, { ...used, code: rule.code && used.error }));
  const counts = makersByRun
    .map((makers) =>
      makers.reduce((sites, { rule }) => sites + (rule && isOfInstinct(rule) ? rule.sites : 0), 0),
    )
    .filter((sites) => sites > 0);
  return rules.length > 0
    ? { sites: counts.reduce((total, sites) => total + sites, 0), runs: counts.length }
    : undefined;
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
