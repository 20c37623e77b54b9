// The list of runs, and beside it the run that the address names.
import type { RunRecord } from '../src/history/shape';
import type { ReportData } from '../src/report/shape';
import { badge, el, paged, table } from './dom';
import { runView } from './run';
import { money, time } from './units';

/** The list keeps its filter and its page while the address changes. With no id, the latest run is shown. */
export function createRunsView({ runs, reviews }: ReportData): (runId?: string) => HTMLElement {
  const detail = el('section', { className: 'card detail', tabIndex: -1, ariaLabel: 'The chosen run' });
  const toRow = (run: RunRecord) => [
    el('a', { className: 'link', href: `#Runs/${run.runId}` }, run.name),
    badge(run.label),
    new Date(run.at).toLocaleString('sv').slice(0, -3),
    time(run.ms),
    money(run.cost),
  ];
  const listWords = ({ runId, name, status, label, parts }: RunRecord) => {
    const review = reviews[runId];
    const causes = review?.parts.flatMap((part) => part.causes.map(({ title }) => title)) ?? [];
    const ofParts = parts.flatMap(({ id, error = '' }) => [id, error]);
    return [[runId, name, status, label], ofParts, causes, review?.words ?? []].flat().join(' ');
  };
  const list = paged('runs', runs, listWords, (shown) =>
    table(['Run', 'Status', 'Started', 'Time', 'Cost'], shown.map(toRow)),
  );
  const view = el(
    'div',
    { className: 'runs' },
    el('section', { className: 'card' }, list),
    runs.length > 0 && detail,
  );

  return (runId) => {
    const run = runId ? runs.find((known) => known.runId === runId) : runs[0];
    const content = run
      ? runView(run, reviews[run.runId])
      : [el('p', {}, `This report has no run ${runId}.`)];
    detail.replaceChildren(el('div', {}, ...content));
    if (runId) queueMicrotask(() => detail.focus());
    return view;
  };
}
