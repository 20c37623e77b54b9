import { mean, median } from 'simple-statistics';
import { renderTable, signFlipP, wilson } from '#bench';
import { groupBy } from '#disk';
import { formatDuration, oneLine } from '#terminal';
import type { Comparison, Trial } from './log';

interface Standing {
  name: string;
  agent: string;
  trials: number;
  solved: number;
  /** At 95%. Repeats of one scenario are not independent, so it is as wide as for one trial of each. */
  interval: [number, number];
  /** The share of the scenarios whose repeats all ended alike. */
  consistency?: number;
  medianMs: number;
  /** Means for a trial. Absent unless every trial has told it. */
  tokens?: number;
  usd?: number;
  /** How many repeats of each scenario were solved. */
  scenarios: Record<string, number>;
}

export interface Standings {
  at: string;
  /** The best first. */
  standings: Standing[];
  differences: { better: string; worse: string; share: number; p: number; withinNoise: boolean }[];
}

export function standingsOf({ trials, at }: Comparison): Standings {
  const counted = trials.filter(({ arm }) => arm !== 'learn');
  const standings = [
    ...groupBy(counted, ({ agent, arm }) => (arm === 'with' ? `${agent} with lessons` : agent)),
  ]
    .map(([name, own]) => standingOf(name, own))
    .sort((a, b) => b.solved - a.solved);
  const differences = standings.flatMap((better, index) =>
    standings.slice(index + 1).map((worse) => {
      const p = signFlipP(
        Object.entries(better.scenarios).map(([name, solved]) => solved - (worse.scenarios[name] ?? 0)),
      );
      const share = (better.solved - worse.solved) / better.trials;
      return { better: better.name, worse: worse.name, share, p, withinNoise: p >= 0.05 };
    }),
  );
  return { at: new Date(at).toISOString(), standings, differences };
}

function standingOf(name: string, trials: Trial[]): Standing {
  const solvedOf = (some: Trial[]) => some.filter(({ solved }) => solved).length;
  const groups = [...groupBy(trials, ({ scenario }) => scenario)];
  const meanOf = (key: 'tokens' | 'usd') =>
    trials.every((trial) => trial[key] !== undefined)
      ? mean(trials.map((trial) => trial[key] ?? 0))
      : undefined;
  return {
    name,
    agent: trials[0]?.agent ?? name,
    trials: trials.length,
    solved: solvedOf(trials),
    interval: wilson(solvedOf(trials) / trials.length, groups.length),
    consistency:
      trials.length > groups.length
        ? mean(groups.map(([, own]) => Number(solvedOf(own) % own.length === 0)))
        : undefined,
    medianMs: median(trials.map(({ ms }) => ms)),
    tokens: meanOf('tokens'),
    usd: meanOf('usd'),
    scenarios: Object.fromEntries(groups.map(([scenario, own]) => [scenario, solvedOf(own)])),
  };
}

const percent = (share: number) => `${Math.round(share * 100)}%`;

/** The rows of a table, its head first, and a sentence for each pair. */
export function describeStandings({ standings, differences }: Standings): {
  rows: string[][];
  notes: string[];
} {
  const rows = standings.map(({ name, solved, trials, interval, consistency, medianMs, tokens, usd }) => [
    oneLine(name),
    `${solved} of ${trials} (${percent(solved / trials)})`,
    interval.map(percent).join(' to '),
    consistency === undefined ? '-' : percent(consistency),
    formatDuration(medianMs),
    tokens === undefined ? 'unknown' : String(Math.round(tokens)),
    usd === undefined ? 'unknown' : `$${Number(usd.toPrecision(2))}`,
  ]);
  const notes = differences.map(({ better, worse, share, p, withinNoise }) =>
    oneLine(
      `${better} against ${worse}: ${Math.round(share * 100)} points more, ${withinNoise ? 'within noise' : 'beyond noise'} (p ${p < 0.001 ? '< 0.001' : `= ${p.toFixed(3)}`}).`,
    ),
  );
  return {
    rows: [
      ['Agent', 'Solved', '95% interval', 'Consistent', 'Median time', 'Tokens a trial', 'Cost a trial'],
      ...rows,
    ],
    notes,
  };
}

export function renderStandings(standings: Standings): string {
  const { rows, notes } = describeStandings(standings);
  return `\n${renderTable(rows)}${['', ...notes].join('\n')}\n`;
}

export function describeTrial(
  { agent, arm, scenario, solved, ms, error }: Trial,
  done: number,
  planned: number,
): string {
  const who = arm === 'without' ? agent : `${agent}, ${arm === 'learn' ? 'learning' : 'with lessons'}`;
  return oneLine(
    `[${done}/${planned}] ${scenario} (${who}): ${solved ? 'solved' : 'not solved'} in ${formatDuration(ms)}${error ? `: ${error}` : ''}`,
    200,
  );
}
