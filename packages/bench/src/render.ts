import { plainText } from '#diagnose';
import type { CaseResult, Results } from './results';
import { renderTable } from './table';

const short = (value: number) =>
  Number(value.toPrecision(3)).toLocaleString('en', { maximumFractionDigits: 6 });
const signed = (share: number) => `${share < 0 ? '' : '+'}${(share * 100).toFixed(1)}%`;

function time(ms: number): string {
  const [unit, factor] =
    ms >= 1000 ? ['s', 1e-3] : ms >= 1 ? ['ms', 1] : ms >= 1e-3 ? ['µs', 1e3] : ['ns', 1e6];
  return `${short(ms * factor)} ${unit}`;
}

function memory(bytes?: number): string {
  if (bytes === undefined) return '-';
  return bytes >= 1e6 ? `${short(bytes / 1e6)} MB` : `${Math.round(bytes / 1e3)} kB`;
}

function describeChange({ change }: CaseResult): string {
  return change
    ? `${signed(change.value)} (${change.interval.map(signed).join(' to ')}): ${change.verdict}`
    : '-';
}

export function renderResults({ machine, against, cases, growth, figures, notes }: Results): string {
  const head = ['Case', 'Mean', 'Median', 'p95', 'Deviation', '95% interval', 'Per second', 'Memory'];
  const rows = cases.map((one) => [
    one.id,
    ...[one.mean, one.median, one.p95, one.deviation].map(time),
    one.interval?.map(time).join(' to ') ?? '-',
    short(one.perSecond),
    memory(one.bytes),
  ]);
  const goals = figures.map(({ name, value, unit = '', atLeast, atMost, missed, detail = '' }) => [
    name,
    `${short(value)} ${unit}`.replace(' %', '%'),
    [
      atLeast !== undefined && `at least ${atLeast}`,
      atMost !== undefined && `at most ${atMost}`,
      missed && 'MISSED',
    ]
      .filter(Boolean)
      .join(', '),
    detail,
  ]);
  const lines = [
    ...growth.map(({ name, exponent }) => `${name} grows as size^${exponent.toFixed(2)}.`),
    ...notes,
  ];
  return [
    `${machine}\n`,
    renderTable([head, ...rows]),
    against &&
      renderTable([
        ['Case', `Time against ${against}`],
        ...cases.map((one) => [one.id, describeChange(one)]),
      ]),
    goals.length > 0 && renderTable([['Figure', 'Result', 'Goal', 'Detail'], ...goals]),
    lines.map((line) => `${plainText(line)}\n`).join(''),
  ]
    .filter(Boolean)
    .join('\n');
}

/** What makes these results a failure, a sentence each. */
export function faultsOf({ cases, figures, against }: Results): string[] {
  return [
    ...cases.flatMap(({ id, change }) =>
      change?.verdict === 'slower'
        ? `${id} is slower than ${against}, by ${signed(change.value).slice(1)}`
        : [],
    ),
    ...figures.flatMap(({ name, missed }) => (missed ? `"${name}" misses its goal` : [])),
    ...(against && !cases.some(({ change }) => change) ? [`nothing could be compared with ${against}`] : []),
  ].map(plainText);
}

/** A line for each case that was compared. */
export function changesOf({ cases }: Results): string[] {
  return cases.flatMap((one) => (one.change ? `${one.id}: ${time(one.median)}, ${describeChange(one)}` : []));
}
