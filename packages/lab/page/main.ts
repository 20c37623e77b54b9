import type { ReportData } from '../src/report/shape';
import { line } from './charts';
import { badge, block, type Child, el, list, paged, table } from './dom';
import { createRunsView } from './runs';
import { count, money, time } from './units';

const data = JSON.parse(document.getElementById('data')?.textContent ?? '') as ReportData;
const card = (...children: Child[]) => el('section', { className: 'card' }, ...children);
const none = (text: string) => card(el('p', { className: 'quiet' }, text));

const VIEWS: Record<string, (id?: string) => HTMLElement> = {
  Runs: createRunsView(data),
  Instincts() {
    const one = ({
      trigger,
      action,
      evidence,
      confidence,
      scope,
      status,
      shown,
      helped,
      harmed,
      mended,
    }: ReportData['instincts'][number]) =>
      el(
        'details',
        {},
        el(
          'summary',
          {},
          el('meter', { value: confidence, ariaLabel: 'Confidence' }),
          ` ${Math.round(confidence * 100)}% `,
          badge(status),
          ` ${trigger}`,
          mended &&
            el(
              'span',
              { className: 'quiet' },
              ` Its rule has mended ${count(mended.sites, 'site')} in ${count(mended.runs, 'run')}.`,
            ),
        ),
        el(
          'p',
          { className: 'quiet' },
          `${scope}; since it was learned: shown to an agent ${count(shown, 'time')}, helped ${count(helped, 'repair')}, harmed ${harmed}`,
        ),
        block(action),
        list(evidence),
      );
    return card(
      paged(
        'instincts',
        data.instincts,
        ({ id, trigger, action }) => `${id} ${trigger} ${action}`,
        (some) => el('div', {}, ...some.map(one)),
      ),
    );
  },
  Benchmarks() {
    const one = ({ name, quantiles, trend }: ReportData['benchmarks'][number]) =>
      el(
        'div',
        {},
        el('h2', {}, name),
        el(
          'div',
          { className: 'split' },
          line(
            'Distribution, by percentile',
            quantiles.slice(0, -1).map((_, index) => `${index * 5}%`),
            quantiles.slice(0, -1),
          ),
          line(
            'Median, run by run',
            trend.map(({ at }) => at.slice(0, 10)),
            trend.map(({ ms }) => ms),
          ),
        ),
      );
    return card(
      paged(
        'benchmarks',
        data.benchmarks,
        ({ name }) => name,
        (some) => el('div', {}, ...some.map(one)),
      ),
    );
  },
  Agents() {
    if (!data.comparison) return none('No comparison has been made. Make one with: knack compare');
    const [head = [], ...rows] = data.comparison.rows;
    return card(table(head, rows), ...data.comparison.notes.map((note) => el('p', {}, note)));
  },
};

function tiles(): HTMLElement {
  const { runs, savings } = data;
  const costs = runs.flatMap(({ cost }) => cost ?? []);
  const unknown = costs.filter(({ isWhole }) => !isWhole).length;
  const tile = (title: string, figure: string, detail: string) =>
    card(
      el('div', { className: 'quiet' }, title),
      el('strong', {}, figure),
      el('div', { className: 'quiet' }, detail),
    );
  const saved = (title: string, noun: string, { count: number, ms, cost }: typeof savings.cache) =>
    tile(title, `${time(ms)}, ${money(cost)}`, `estimated from ${count(number, noun)}`);
  return el(
    'div',
    { className: 'tiles' },
    tile(
      'Runs',
      runs.length.toLocaleString('en'),
      `${runs.filter(({ label }) => label === 'succeeded').length.toLocaleString('en')} succeeded`,
    ),
    tile(
      'Spent on agents',
      money({ usd: costs.reduce((total, { usd }) => total + usd, 0), isWhole: unknown === 0 }),
      unknown > 0 ? `the cost of ${count(unknown, 'run')} is unknown` : `in ${count(costs.length, 'run')}`,
    ),
    saved('Saved by the cache', 'hit', savings.cache),
    saved('Saved by known fixes', 'replay', savings.replays),
  );
}

const main = el('main');
const links = Object.keys(VIEWS).map((name) => el('a', { href: `#${name}` }, name));
function route() {
  const [name, id] = location.hash.split('/');
  const current = links.find(({ hash }) => hash === name) ?? links[0];
  for (const link of links) link.ariaCurrent = link === current ? 'page' : null;
  main.replaceChildren(VIEWS[current?.textContent ?? '']?.(id) ?? '');
}

const { style } = document.documentElement;
const isDark = () =>
  (style.colorScheme || (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : '')) === 'dark';
const theme = el(
  'button',
  { onclick: () => void (style.colorScheme = isDark() ? 'light' : 'dark') },
  'Light or dark',
);
const made = el('span', { className: 'quiet' }, new Date(data.madeAt).toLocaleString('sv').slice(0, -3));
document.body.append(
  el('header', {}, el('h1', {}, data.workspace), el('nav', {}, ...links), made, theme),
  tiles(),
  main,
);
addEventListener('hashchange', route);
route();
