// One short account of a run: what was broken, why, what changed and what it cost.
import { gistOf } from '#checks';
import type { WorkspacePaths } from '#disk';
import { describeMenders, type ReportedCause } from '#repair';
import { count, formatDuration, nameSome } from '#terminal';
import type { RunView } from '../view';
import { describeSpent } from '../spent';
import { annotate, type Annotation } from './annotations';
import { readFindings } from './findings';
import { bullets, detail, inline, table } from './markdown';
import { fileOf } from './pipelines';
import { type CiReport, joinReport } from './report';

const MOST_ROWS = 15;
const MOST_DETAILS = 30;

interface Account {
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

function describeRun(view: RunView, place: WorkspacePaths): Account {
  const repairs = view.tasks.filter(({ type, outputs }) => type === 'fix' && Array.isArray(outputs.causes));
  if (repairs.length === 0 || view.parts.length > 1) return describeProjects(view);
  const causes = repairs.flatMap(({ outputs }) => outputs.causes as ReportedCause[]);
  const isKept = view.status === 'succeeded';
  const errors = causes.map(({ sites }) =>
    sites.map((site) => ({
      message: [gistOf(site), ...site.message.split('\n').slice(1)].join('\n'),
      title: site.test ?? site.check,
      file: fileOf(site, '', place),
      line: site.line,
    })),
  );

  const rows = causes.slice(0, MOST_ROWS).map((cause) => rowOf(cause, isKept));
  const files = view.changes.map(({ kind, path }) => `${path}${kind === 'modified' ? '' : ` (${kind})`}`);
  const notes = [...view.warnings, ...view.parts.flatMap(({ warnings }) => warnings)];
  const cost = view.spent ? describeSpent(view.spent) : 'no agent was called';
  const isUnexplained = view.error && causes.every(({ left }) => left === 0);
  return {
    blocks: [
      `## ${headingOf(view, causes)}`,
      rows.length > 0 ? table(['What failed', 'Where', 'Likely since', 'Result'], rows) : '',
      causes.length > MOST_ROWS ? `And ${causes.length - MOST_ROWS} more causes.` : '',
      isUnexplained ? detail('Why it failed', `${view.error?.message}\n${view.error?.digest ?? ''}`) : '',
      isKept && files.length > 0 ? `Changed:\n\n${bullets(files, MOST_ROWS)}` : '',
      notes.length > 0 ? `Notes:\n\n${bullets(notes, MOST_ROWS)}` : '',
      `Cost: ${cost}; ${formatDuration(view.metrics.wallMs)} in all.`,
    ],
    errors,
  };
}

function headingOf({ status, changes, tasks }: RunView, causes: ReportedCause[]): string {
  const errorCount = causes.reduce((sum, { errors }) => sum + errors, 0);
  const tally = `${count(errorCount, 'error')} from ${count(causes.length, 'cause')}`;
  if (status !== 'succeeded') return causes.length > 0 ? `The checks fail: ${tally}` : 'The checks fail';
  if (changes.length === 0)
    return tasks.some(({ outputs }) => outputs.idle) ? 'There was no task to run' : 'The checks pass';
  return causes.length > 0 ? `Mended: ${tally}` : 'Mended';
}

function rowOf(cause: ReportedCause, isKept: boolean): string[] {
  const { title, errors, places, projects, commit = '', left } = cause;
  const where = `${places ? count(places, 'place') : count(errors, 'error')}${projects.length > 0 ? ` in ${nameSome(projects)}` : ''}`;
  const mended = `mended ${describeMenders(cause).replaceAll('`', '')}${isKept ? '' : ', but not kept'}`;
  return [title, where, commit, left > 0 ? `${left} left` : mended];
}

function describeProjects({ name, status, parts, spent }: RunView): Account {
  const shown = parts.filter((part) => part.status !== 'succeeded' || part.changes.length > 0);
  const rows = shown.map((part) => {
    const changed = part.status === 'succeeded' || part.partial ? part.changes.length : 0;
    return [part.id, part.status, String(changed), part.cache ?? ''];
  });
  const failed = parts.flatMap(({ id, error }) => (error ? { id, ...error } : []));
  return {
    blocks: [
      `## ${inline(name)}: ${status}`,
      rows.length > 0 ? table(['Project', 'Status', 'Files changed', 'Cache'], rows) : '',
      spent ? `Agents: ${describeSpent(spent)}` : '',
      ...failed
        .slice(0, MOST_DETAILS)
        .map(({ id, message, digest = '' }) => detail(id, `${message}\n${digest}`)),
    ],
    errors: failed.map(({ id, message }) => [{ message, title: id }]),
  };
}
