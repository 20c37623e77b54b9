// One run: what needs a person, the causes, what was tried, its patch, and where its time went.
import type { PartRecord, RunRecord } from '../src/history/shape';
import type { PartReview, Review } from '../src/report/shape';
import { timeline } from './charts';
import { badge, block, type Child, el, list, table } from './dom';
import { patchView } from './patch';
import { count, money, time } from './units';

const MOST_DRAWN = 100;
const MOST_OPEN = 3;
/** A failure's own text has this many errors, each by its first line. */
const MOST_TOLD = 30;

export function runView(run: RunRecord, review: Review | undefined): Child[] {
  const { name, label, runId, ms, cost, parts } = run;
  const isOnly = parts.length === 1;
  return [
    el('h2', {}, `${name} `, badge(label)),
    el('p', { className: 'quiet' }, [runId, time(ms), cost && money(cost)].filter(Boolean).join(', ')),
    ...parts.map((part, index) => {
      const draw = () => [...reviewView(review?.parts[index]), ...(isOnly ? [] : tasksView(part))];
      return isOnly ? el('div', {}, ...draw()) : foldedPart(part, draw, parts.length <= MOST_OPEN);
    }),
    review?.nextSteps.length ? block(review.nextSteps.join('\n')) : undefined,
    ...(isOnly ? parts.flatMap(tasksView) : []),
    review ? patchView(review.patch) : el('p', { className: 'quiet' }, 'No files changed.'),
  ];
}

function foldedPart({ id, label }: PartRecord, draw: () => Child[], open: boolean): HTMLElement {
  const view = el('details', { open }, el('summary', {}, `${id} `, badge(label)));
  const fill = () => view.append(el('div', {}, ...draw()));
  if (open) fill();
  else view.addEventListener('toggle', fill, { once: true });
  return view;
}

function reviewView(review: PartReview | undefined): Child[] {
  if (!review) return [];
  const { needs, causes, facts, attempts, left } = review;
  const toNeed = ({ type, title, text = '', items = [], advice = [] }: PartReview['needs'][number]) => {
    const texts = [text, items.join('\n'), advice.join('\n')].filter(Boolean);
    return el('div', { className: `need ${type}` }, el('p', {}, el('b', {}, title)), ...texts.map(block));
  };
  const rows = causes.map(({ title, where, since, result, edits }) => [title, where, since, result, edits]);
  return [
    needs.length > 0 && el('h3', {}, 'For you to look at'),
    ...needs.map(toNeed),
    left.length > 0 &&
      el(
        'details',
        { open: left.length > MOST_TOLD },
        el('summary', {}, `${count(left.length, 'error')} left, in full`),
        block(left.join('\n')),
      ),
    rows.length > 0 && el('h3', {}, 'Causes'),
    rows.length > 0 && table(['What failed', 'Where', 'Likely since', 'Result', 'Edits'], rows),
    facts.length > 0 && list(facts),
    attempts.length > 0 && el('h3', {}, 'Attempts'),
    attempts.length > 0 &&
      table(
        ['By', 'What came of it'],
        attempts.map(({ by, outcome }) => [by, outcome]),
      ),
  ];
}

function tasksView({ cache, agents, tokens, cost, tasks, error }: PartRecord): Child[] {
  const facts = [
    cache && `cache ${cache}`,
    agents.join(', '),
    tokens && count(tokens, 'token'),
    cost && money(cost),
  ];
  const ran = tasks.filter(({ attempts }) => attempts > 0);
  const path = ran.filter(({ critical }) => critical).map(({ label, ms }) => `${label} (${time(ms)})`);
  const otherErrors = tasks.flatMap((task) => (task.error && !error?.includes(task.error) ? task.error : []));
  return [
    ran.length > 0 &&
      el('h3', {}, 'Tasks ', el('span', { className: 'quiet' }, facts.filter(Boolean).join(', '))),
    ran.length > 0 && timeline(ran.slice(0, MOST_DRAWN)),
    ran.length > 0 && el('p', {}, el('b', {}, 'Critical path: '), path.join(' → ')),
    ...otherErrors.map(block),
  ];
}
