import { relative } from 'node:path';
import { type CheckResult, type ErrorSite, isCertain, listErrors } from '#checks';
import { type GraphProject, treePath } from '#disk';
import { count, nameSome } from '#terminal';
import { describeTries, INSTRUCTION, type Try } from '../ask/prompt';
import type { RepairStep } from '../step';
import type { Cause } from './group';

const MOST_ERRORS = 60;
const MOST_OTHERS = 8;
const MOST_FOLDERS = 40;

export interface CauseQuestion {
  cause: Cause;
  /** Of the cause's errors that are not listed. */
  note?: string;
  others: Cause[];
  /** The checks that report it. */
  failures: CheckResult[];
  files: string[];
  tries: readonly Try[];
  branch?: { diff: string; subjects: string[] };
  editable?: GraphProject[];
}

export function describeCause({
  title,
  errors,
  projects,
}: Pick<Cause, 'title' | 'projects'> & { errors: number }): string {
  return `${title} (${count(errors, 'error')}${projects.length > 0 ? ` in ${nameSome(projects)}` : ''})`;
}

export function promptForCause(
  question: CauseQuestion,
  more: string,
  { context: { cwd }, workspace }: RepairStep,
): string {
  const { cause, note, others, failures, files, tries, branch, editable } = question;
  const folder = treePath(workspace, cwd);
  const checks = nameSome(failures.map(({ command }) => `\`${command}\``));
  const brief = others
    .slice(0, MOST_OTHERS)
    .map(({ errors }) => `- ${listErrors(errors, { most: 1 }).replace('\n', ', ')}`);
  const folders = editable?.map((project) => project.folder || '.').sort();
  return [
    `${checks} ${failures.length > 1 ? 'fail' : 'fails'} with ${cause.errors.length > 1 ? 'these errors, which look alike' : 'this error'}:`,
    listErrors(cause.errors, { most: MOST_ERRORS, whole: true }),
    note,
    !note && detailOf(cause.errors, failures),
    brief.length > 0 && `Other errors, which may have the same cause:\n${brief.join('\n')}`,
    branch?.subjects.length &&
      `The commits of this branch that bear on it:\n${branch.subjects.map((one) => `- ${one}`).join('\n')}`,
    branch?.diff && `What this branch has changed that may bear on it:\n${branch.diff}`,
    folder && `The paths above start at the workspace's root. You are in ${folder}, where those below start.`,
    files.length > 0 && `Look first at: ${files.map((file) => relative(cwd, file)).join(', ')}`,
    folders && folders.length <= MOST_FOLDERS
      ? `You may edit the failing projects and their dependencies: ${folders.map((one) => relative(cwd, `${workspace}/${one}`) || '.').join(', ')}. Edit no other project.`
      : folders && 'You may edit the failing projects and their dependencies, and no other project.',
    describeTries(tries),
    more,
    branch?.diff &&
      'If the branch changed something on purpose, such as a name, carry that change through, and do not undo it. ' +
        'If it made a mistake, mend the mistake where it is, and not in each place that fails.',
    INSTRUCTION,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** A test's stack and code say more than its message. A digest begins with its check's first error. */
function detailOf(errors: readonly ErrorSite[], failures: readonly CheckResult[]): string | undefined {
  const ids = new Set(errors.map(({ id }) => id));
  const telling = failures.find(
    (failure) => !isCertain(failure) && !failure.old?.length && ids.has(failure.errors[0]?.id ?? ''),
  );
  return telling && `The output of \`${telling.command}\`:\n${telling.digest}`;
}
