import type { PartRecord, RunRecord } from '../src/history/shape';
import type { ReportData } from '../src/report/shape';
import { timeline } from './charts';
import { badge, block, el, paged, table } from './dom';
import { money, time } from './units';

const MOST_DRAWN = 100;

export function runsView({ runs, diffs }: ReportData): HTMLElement {
  const detail = el('section', { className: 'card detail', tabIndex: -1, ariaLabel: 'The chosen run' });
  const show = (run: RunRecord) =>
    detail.replaceChildren(
      el('h2', {}, `${run.name} `, badge(run.status)),
      el(
        'p',
        { className: 'quiet' },
        `${run.runId}, ${time(run.ms)}${run.usd === undefined ? '' : `, ${money(run.usd)}`}`,
      ),
      ...run.parts.map((part) => partView(part, run.parts.length <= 3)),
      diffView(diffs[run.runId], run),
    );
  const choose = (run: RunRecord) => {
    show(run);
    detail.focus();
  };
  const row = (run: RunRecord) => [
    el('button', { className: 'link', onclick: () => choose(run) }, run.name),
    badge(run.status),
    new Date(run.at).toLocaleString('sv').slice(0, -3),
    time(run.ms),
    money(run.usd),
  ];
  const wordsOf = ({ runId, name, status, parts }: RunRecord) =>
    [runId, name, status, ...parts.map(({ id }) => id)].join(' ');
  const list = paged('runs', runs, wordsOf, (some) =>
    table(['Run', 'Status', 'Started', 'Time', 'Cost'], some.map(row)),
  );
  if (runs[0]) show(runs[0]);
  return el(
    'div',
    { className: 'split' },
    el('section', { className: 'card' }, list),
    runs.length > 0 && detail,
  );
}

function partView(part: PartRecord, open: boolean): HTMLElement {
  const { id, status, cache, agents, tokens, usd, tasks, error } = part;
  const facts = [
    cache && `cache ${cache}`,
    agents.join(', '),
    tokens && `${tokens.toLocaleString('en')} tokens`,
    usd && money(usd),
  ];
  const ran = tasks.filter(({ attempts }) => attempts > 0);
  const path = ran.filter(({ critical }) => critical).map(({ label, ms }) => `${label} (${time(ms)})`);
  const errors = [error, ...tasks.map((task) => task.error)].filter(
    (text, index): text is string => !!text && (index === 0 || !error?.includes(text)),
  );
  const causes = tasks
    .flatMap((task) => task.causes ?? [])
    .map(({ title, fixers, refactorings = 0, rules, agents: byAgents, left }) =>
      [title, fixers, refactorings, rules, byAgents, left].map(String),
    );
  const view = el(
    'details',
    { open },
    el(
      'summary',
      {},
      `${id} `,
      badge(status),
      el('span', { className: 'quiet' }, ` ${facts.filter(Boolean).join(', ')}`),
    ),
  );
  const fill = () =>
    view.append(
      ...(ran.length > 0
        ? [timeline(ran.slice(0, MOST_DRAWN)), el('p', {}, el('b', {}, 'Critical path: '), path.join(' → '))]
        : []),
      ...(causes.length > 0
        ? [table(['Cause', 'By fixers', 'By refactorings', 'By rules', 'By agents', 'Left'], causes)]
        : []),
      ...errors.map(block),
    );
  if (open) fill();
  else view.addEventListener('toggle', fill, { once: true });
  return view;
}

function diffView(diff: string | undefined, { runId, parts }: RunRecord): HTMLElement {
  if (!diff)
    return el(
      'p',
      { className: 'quiet' },
      parts.some(({ files }) => files > 0) ? `See its edits with: knack diff ${runId}` : 'No files changed.',
    );
  const toneOf = (line: string) =>
    /^(diff |\+\+\+ |--- |@@)/.test(line)
      ? 'quiet'
      : line.startsWith('+')
        ? 'good'
        : line.startsWith('-')
          ? 'bad'
          : '';
  return el(
    'pre',
    { tabIndex: 0, ariaLabel: 'Its edits' },
    ...diff.split('\n').map((line) => el('span', { className: toneOf(line) }, `${line}\n`)),
  );
}
