import type { WorkspacePaths } from '#disk';
import { groupBy } from '#disk';
import { oneLine } from '#terminal';
import { latestComparison } from '../compare/log';
import { standingsOf } from '../compare/standings';
import { readRuns } from '../history/read';
import type { RunRecord } from '../history/shape';
import { type Advice, FEWEST_RUNS } from './advice';
import { flaky, shifted, timeouts } from './tasks';
import { adviseOnAgents, cheaperAgent, neverCached, parallel } from './workflows';

const RULES = [flaky, shifted, parallel, neverCached, timeouts, cheaperAgent];

export function advise(place: WorkspacePaths): Advice[] {
  const comparison = latestComparison(place.stateDir);
  const compared = (comparison ? standingsOf(comparison).standings : []).flatMap(
    ({ name, solved, trials, usd, scenarios }) => {
      const tries = Object.keys(scenarios).length;
      return usd === undefined || tries < FEWEST_RUNS ? [] : { name, tries, rate: solved / trials, usd };
    },
  );
  return [...adviceFrom(readRuns(place)), ...adviseOnAgents(compared, 'the latest comparison')];
}

export function adviceFrom(runs: readonly RunRecord[]): Advice[] {
  const workflows = groupBy(
    runs.flatMap(({ parts }) => parts),
    ({ id }) => id,
  );
  return [...workflows].flatMap(([subject, own]) => RULES.flatMap((rule) => rule(own, subject)));
}

export function renderAdvice(all: readonly Advice[]): string {
  const entries = all.map(({ subject, advice, evidence, gain }) =>
    [`${subject}: ${advice}`, `  Evidence: ${evidence}`, `  Gain: ${gain}`]
      .map((line) => `${oneLine(line)}\n`)
      .join(''),
  );
  return (
    entries.join('\n') ||
    `There is nothing to advise. A workflow needs ${FEWEST_RUNS} runs before anything is said of it.\n`
  );
}
