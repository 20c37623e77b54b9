// One short account of a run: what was broken, why, what changed and what it cost.
import { gistOf } from '#checks';
import type { WorkspacePaths } from '#disk';
import { count, formatDuration } from '#terminal';
import { accountFor, isOfRepair, listNeeds } from '../review/account';
import { listRepairs } from '../review/repairs';
import { describeStatus } from '../review/standing';
import type { RunView } from '../view/view';
import { describeSpent } from '../view/spent';
import { renderCauses, renderNeeds } from './account';
import { annotate, type Annotation, fileOf } from './annotations';
import { readFindings } from './findings';
import { bullets, detail, inline, table } from './markdown';
import { type CiReport, joinReport } from './report';

const MOST_ROWS = 15;
const MOST_DETAILS = 30;

interface Shown {
  blocks: string[];
  errors: Annotation[][];
}

/** There may be no run, where every review came from the cache. */
export function reportOnRun(view: RunView | undefined, place: WorkspacePaths): CiReport {
  const findings = readFindings(place, view);
  const lines = findings.map(({ title, file, line, message }) =>
    [`${title.replace('Review: ', '')}:`, [file, file && line].filter(Boolean).join(':'), message].join(' '),
  );
  const { blocks, errors } = view ? describeRun(view, place) : { blocks: [], errors: [] };
  const review = findings.length > 0 ? [`## Review: ${count(findings.length, 'finding')}`] : [];
  return joinReport(
    [...blocks, ...review, bullets(lines, MOST_ROWS)],
    [...annotate('error', errors), ...annotate('warning', [findings])],
  );
}

function describeRun(view: RunView, place: WorkspacePaths): Shown {
  const [part, second] = view.parts;
  if (!part || second || !isOfRepair(part)) return describeProjects(view);
  const causes = listRepairs(part).flatMap(({ outputs }) => outputs.causes ?? []);
  const errors = causes.map(({ sites }) =>
    sites.map((site) => ({
      message: [gistOf(site), ...site.message.split('\n').slice(1)].join('\n'),
      title: site.test ?? site.check,
      file: fileOf(site, '', place),
      line: site.line,
    })),
  );

  const account = accountFor({ ...part, warnings: [...view.warnings, ...part.warnings] });
  const files = view.changes.map(({ kind, path }) => `${path}${kind === 'modified' ? '' : ` (${kind})`}`);
  const cost = view.spent ? describeSpent(view.spent) : 'no agent was called';
  return {
    blocks: [
      `## ${account.heading}`,
      ...renderNeeds(account.needs),
      ...renderCauses(account),
      view.status === 'succeeded' && files.length > 0 ? `Changed:\n\n${bullets(files, MOST_ROWS)}` : '',
      `Cost: ${cost}; ${formatDuration(view.metrics.wallMs)} in all.`,
    ],
    errors,
  };
}

function describeProjects(view: RunView): Shown {
  const { name, parts, spent } = view;
  const shown = parts.filter((part) => part.status !== 'succeeded' || part.changes.length > 0);
  const rows = shown.map((part) => {
    const changed = part.status === 'succeeded' || part.partial ? part.changes.length : 0;
    return [part.id, describeStatus(part), String(changed), part.cache ?? ''];
  });
  const needs = parts.flatMap((part) =>
    listNeeds({ ...part, error: undefined }).map((need) => ({ ...need, title: `${part.id}: ${need.title}` })),
  );
  const failed = parts.flatMap(({ id, error }) => (error ? { id, ...error } : []));
  return {
    blocks: [
      `## ${inline(name)}: ${describeStatus(view)}`,
      ...renderNeeds(needs),
      rows.length > 0 ? table(['Project', 'Status', 'Files changed', 'Cache'], rows) : '',
      spent ? `Agents: ${describeSpent(spent)}` : '',
      ...failed
        .slice(0, MOST_DETAILS)
        .map(({ id, message, digest = '' }) => detail(id, `${message}\n${digest}`)),
    ],
    errors: failed.map(({ id, message }) => [{ message, title: id }]),
  };
}
