import type { ReportData } from '../src/report/shape';
import { line } from './charts';
import { badge, block, type Child, el, paged, table } from './dom';
import { money, time } from './units';
import { runsView } from './runs';

const data = JSON.parse(document.getElementById('data')?.textContent ?? '') as ReportData;
const card = (...children: Child[]) => el('section', { className: 'card' }, ...children);
const none = (text: string) => card(el('p', { className: 'quiet' }, text));

const VIEWS: Record<string, () => HTMLElement> = {
  Runs: () => runsView(data),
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
        ),
        el('p', { className: 'quiet' }, `${scope}; shown ${shown}, helped ${helped}, harmed ${harmed}`),
        block(action),
        el('ul', {}, ...evidence.map((text) => el('li', {}, text))),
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
  const tile = (title: string, figure: string, detail: string) =>
    card(
      el('div', { className: 'quiet' }, title),
      el('strong', {}, figure),
      el('div', { className: 'quiet' }, detail),
    );
  const saved = (title: string, noun: string, { count, ms, usd }: typeof savings.cache) =>
    tile(
      title,
      `${time(ms)}, ${money(usd)}`,
      `estimated from ${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`,
    );
  return el(
    'div',
    { className: 'tiles' },
    tile(
      'Runs',
      runs.length.toLocaleString('en'),
      `${runs.filter(({ status }) => status === 'succeeded').length.toLocaleString('en')} succeeded`,
    ),
    tile(
      'Spent on agents',
      money(runs.reduce((total, { usd = 0 }) => total + usd, 0)),
      'where the cost is known',
    ),
    saved('Saved by the cache', 'hit', savings.cache),
    saved('Saved by known fixes', 'replay', savings.replays),
  );
}

const main = el('main');
const links = Object.keys(VIEWS).map((name) => el('a', { href: `#${name}` }, name));
function route() {
  const current = links.find(({ hash }) => hash === location.hash) ?? links[0];
  for (const link of links) link.ariaCurrent = link === current ? 'page' : null;
  main.replaceChildren(VIEWS[current?.textContent ?? '']?.() ?? '');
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
