// The summary of a repair, as data. A terminal, a pull request and the report's page all show this one account.
import { plainText } from '#diagnose';
import { describeEdits, describeMenders, describeReach, listMended, type ReportedCause } from '#repair';
import { count, oneLine } from '#terminal';
import type { ProjectView } from '../view/view';
import { listRepairs } from './repairs';

/** Something that needs a person. Every text in it may be an agent's or a tool's. */
export type Need =
  | { type: 'remark' | 'question'; title: string; text: string }
  /** Its output, and then what can be done. */
  | { type: 'failure'; title: string; text: string; advice: string[] }
  | { type: 'note'; title: string; items: string[] };

interface CauseRow {
  title: string;
  where: string;
  /** A refactoring has edited places, and not only errors. */
  isCarried: boolean;
  /** The subject of the commit that it is likely to come from. */
  since: string;
  result: string;
  edits: string;
}

export interface Account {
  needs: Need[];
  heading: string;
  causes: CauseRow[];
  /** What else has happened, and the totals. */
  facts: string[];
}

export function isOfRepair(part: ProjectView): boolean {
  return listRepairs(part).length > 0 || part.remarks.length > 0;
}

export function accountFor(part: ProjectView): Account {
  const repairs = listRepairs(part);
  const causes = repairs.flatMap(({ outputs }) => outputs.causes ?? []);
  const facts = repairs.flatMap(({ id, outputs: { log = [], causes: ofTask = [], edits, checked } }) => {
    const ofCauses = new Set(listMended(ofTask));
    return [
      ...log.filter((line) => !ofCauses.has(line)).map((line) => `${id}: ${line}`),
      ...(edits && ofTask.length > 1 ? [`In all: ${describeEdits(edits)}`] : []),
      ...(checked && part.standing !== 'undone' ? [`Passed: ${checked}`] : []),
    ];
  });
  return {
    needs: listNeeds(part),
    heading: describeResult(part, causes),
    causes: causes.map((cause) => toRow(cause, part)),
    facts: facts.map((fact) => oneLine(fact, 400)),
  };
}

export function listNeeds({ remarks, steps, status, error, warnings }: ProjectView): Need[] {
  const questions = status === 'waiting' ? steps.flatMap(({ question }) => question ?? []) : [];
  const [failure = '', ...advice] = plainText(error?.message ?? '').split('\n');
  return [
    ...remarks.map(({ by, text }): Need => ({
      type: 'remark',
      title: oneLine(`From ${by}:`),
      text: plainText(text).trim(),
    })),
    ...questions.map((text): Need => ({
      type: 'question',
      title: 'It waits for you:',
      text: plainText(text).trim(),
    })),
    ...(error
      ? [
          {
            type: 'failure',
            title: failure,
            text: plainText(error.digest ?? '').trimEnd(),
            advice,
          } satisfies Need,
        ]
      : []),
    ...warnings.map((warning): Need => {
      const [title = '', ...items] = plainText(warning)
        .trimEnd()
        .split('\n')
        .map((line) => oneLine(line));
      return { type: 'note', title, items };
    }),
  ];
}

function describeResult(part: ProjectView, causes: readonly ReportedCause[]): string {
  const { status, standing, changes } = part;
  const errors = causes.reduce((total, cause) => total + cause.errors, 0);
  const tally = errors > 0 ? `: ${count(errors, 'error')} from ${count(causes.length, 'cause')}` : '';
  if (status === 'waiting' || status === 'running' || status === 'interrupted') return 'Not finished';
  if (standing === 'undone') return `Undone${tally}`;
  if (standing === 'unchecked') return 'Applied, with the checks not run';
  if (status !== 'succeeded')
    return `${standing === 'offered' ? 'Mended, if you accept the edits' : 'The checks fail'}${tally}`;
  if (changes.length > 0) return `Mended${tally}`;
  return listRepairs(part).some(({ outputs }) => outputs.idle)
    ? 'There was no task to run'
    : 'The checks pass';
}

function toRow(cause: ReportedCause, { status, partial }: ProjectView): CauseRow {
  const { title, commit = '', left, mended, edits, places } = cause;
  const results = [
    mended && `mended ${describeMenders(cause)}${status === 'succeeded' || partial ? '' : ', but not kept'}`,
    left > 0 && `${left} left`,
  ];
  return {
    title: oneLine(title, places === undefined ? 120 : 300),
    where: oneLine(describeReach(cause)),
    isCarried: places !== undefined,
    since: oneLine(commit, 120),
    result: oneLine(results.filter(Boolean).join('; ')),
    edits: describeEdits(edits),
  };
}
