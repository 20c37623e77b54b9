import { plainText } from '#diagnose';
import { mergeEqual, parseRule, renderRule, type Rule } from '#rules';
import { renderHunks } from '../lesson/hunks';
import { idOf, type Lesson, type Solution } from '../lesson/lesson';
import { confidenceOf, dayOf } from './confidence';
import { filesOf, type Instinct } from './file';
import { fenced } from './markdown';
import { renderRules, withRulesChanged, writtenRulesOf } from './rules';

const DOMAINS: Record<string, string> = {
  test: 'testing',
  lint: 'code-style',
  format: 'code-style',
  git: 'git',
};
const MOST_RULES = 20;
export const MOST_EVIDENCE = 10;

/** One time that a lesson was seen. */
export interface Sighting {
  id: string;
  at: number;
  source: string;
}

export function instinctOf(lesson: Lesson, at: number): Instinct {
  const { problem, solution } = lesson;
  const { category, project, fingerprint = '', agent, diagnostics, folder } = problem;
  const { code = '', message = '', file } = diagnostics[0] ?? {};
  const error = shortenToLine(`${message.includes(code) ? '' : `${code}: `}${message}`, 240);
  const files = 'hunks' in solution ? [...new Set(solution.hunks.map(({ path }) => path))] : [];
  const fields = {
    domain: DOMAINS[category] ?? 'debugging',
    source: 'fix',
    scope: 'project',
    created: dayOf(at),
    category,
    project,
    role: agent ?? (category === 'test' || category === 'lint' ? 'qa' : 'engineer'),
    fingerprint,
    folder: folder || '.',
    error_file: file,
    files: files.length > 0 ? JSON.stringify(files) : undefined,
    rules: 'hunks' in solution && solution.rules?.length === 0 ? 'none' : undefined,
    sightings: '0',
  };
  return {
    id: idOf(lesson),
    trigger: `when \`${shortenToLine(problem.command, 100)}\` fails with: ${error}`,
    confidence: 0,
    title: shortenToLine(error, 80),
    action: actionOf(solution, files),
    evidence: [],
    fields: Object.fromEntries(
      Object.entries(fields).flatMap(([key, value]) => (value ? [[key, value]] : [])),
    ),
  };
}

export function withSighting(
  instinct: Instinct,
  { problem, solution }: Lesson,
  { id, at, source }: Sighting,
): Instinct {
  const sightings = Number(instinct.fields.sightings ?? instinct.evidence.length) + 1;
  const { file, line } = problem.diagnostics[0] ?? {};
  const where = [problem.project && `in ${problem.project}`, file && `at ${file}${line ? `:${line}` : ''}`]
    .filter(Boolean)
    .join(' ');
  const evidence = shortenToLine(
    `${dayOf(at)}: \`${shortenToLine(problem.command, 100)}\` failed${where && ` ${where}`}, and passed after this (${source} ${id})`,
    400,
  );
  const files = new Set([
    ...filesOf(instinct),
    ...('hunks' in solution ? solution.hunks.map(({ path }) => path) : []),
  ]);
  return {
    ...withFurtherRules(instinct, ('hunks' in solution && solution.rules) || [], sightings),
    confidence: Math.max(instinct.confidence, confidenceOf(sightings)),
    evidence: [...instinct.evidence, evidence].slice(-MOST_EVIDENCE),
    fields: {
      ...instinct.fields,
      sightings: String(sightings),
      ...(files.size > 0 && { files: JSON.stringify([...files].slice(-MOST_EVIDENCE)) }),
    },
  };
}

/** The same edit in other code may teach a rule more. A file whose rules a person has taken out gains none. */
function withFurtherRules(instinct: Instinct, written: string[], sightings: number): Instinct {
  const { rules, faults } = writtenRulesOf(instinct);
  const { body } = instinct;
  if (sightings === 1 || !body || rules.length === 0 || faults.length > 0) return instinct;
  const fresh = written.map(parseRule).filter((rule) => typeof rule !== 'string');
  const isKnown = (rule: Rule) => rules.some((known) => mergeEqual([known, rule]).length === 1);
  const merged = withRulesChanged(body, (rule) =>
    rule.examples === undefined ? rule : (mergeEqual([rule, ...fresh])[0] as Rule),
  );
  const more = fresh.filter((rule) => !isKnown(rule)).slice(0, Math.max(0, MOST_RULES - rules.length));
  const end = merged.search(/\n+## Evidence|$/);
  return {
    ...instinct,
    body:
      merged.slice(0, end) +
      (more.length > 0 ? `\n\n${renderRules(more.map(renderRule))}` : '') +
      merged.slice(end),
  };
}

function actionOf(solution: Solution, files: string[]): string {
  if ('hunks' in solution)
    return `This edit to ${shortenToLine(files.join(', '), 200)} solved it:\n\n${fenced('diff', renderHunks(solution.hunks))}${solution.rules?.length ? `\n\n${renderRules(solution.rules)}` : ''}`;
  if ('commands' in solution)
    return `Running this solved it:\n\n${fenced('sh', solution.commands.join('\n'))}`;
  if ('corrected' in solution)
    return `The command line was wrong. This one worked:\n\n${fenced('text', solution.corrected)}`;
  return `It worked when it was given this instead:\n\n${fenced('text', solution.instead)}`;
}

export function shortenToLine(text: string, width: number): string {
  const line = plainText(text).replace(/\s+/g, ' ').trim();
  return line.length > width ? `${line.slice(0, width - 3)}...` : line;
}
