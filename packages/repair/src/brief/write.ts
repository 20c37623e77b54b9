// The words of a brief. They promise nothing that the run will not do.
import { join, relative } from 'node:path';
import type { NamedAgent } from '#agents';
import { type ErrorSite, findFailuresWith, isCertain, placeOf, type KnownResult } from '#checks';
import { type Change, renderDiff, treeOf } from '#core';
import { isFile, treePath } from '#disk';
import { count, nameSome } from '#terminal';
import { listEditableProjects } from '../accept/reach';
import { findAdvice } from '../lessons/instincts';
import type { Repair } from '../state/proposal';
import { getLatest, isOfSnapshot, listEdits } from '../state/queries';
import type { RepairState } from '../state/state';
import type { Question, RepairStep } from '../state/step';
import { getScrubber, readGraph } from '../state/workspace';
import { type Bearing, findBearing } from './bearing';
import { describeChanges, describeUntyped } from './changes';
import type { Brief, BriefCause } from './choose';
import { listRelevantFiles } from './files';
import { describeRules, describeToolsWork, willUpdateSnapshots } from './rules';

const MOST_SETBACKS_TOLD = 4;
const MOST_DRAFTS_TRACED = 10;
const MOST_FOLDERS = 40;
const MOST_BRANCH_FILES = 2;
const SETBACK_DIFF_CHARACTERS = 1200;
const BRANCH_DIFF_CHARACTERS = 8000;

const OF_ERRORS = {
  task: 'Mend all the errors that are listed. Where several have one root, mend the root. The checks are run for you afterwards.',
  wayOut:
    'If you cannot mend an error, or cannot tell whether the test or the code is wrong, that is a fine answer: leave that error, ' +
    'mend the others, and end with a line that starts with "DECLINE:" and gives your reason.',
};

const OF_DRAFTS_ALONE = {
  task: 'There is no error to mend. If every edit is right, change nothing.',
  wayOut:
    'If you cannot judge the edits, end with a line that starts with "DECLINE:" and gives your reason. They are then not kept.',
};

const OF_ANSWER =
  'Your answer is shown to whoever reviews the edits. Keep it short, and say if any behaviour changes.';

const OF_BRANCH =
  'If the branch changed something on purpose, such as a name, carry that change through, and do not undo it. ' +
  'If it made a mistake, mend the mistake where it is, and not in each place that fails.';

const OF_SAMPLES =
  'If one and the same edit is right at every error of a kind, listed or not, add a line like "RULE: total($A, $B) ==> sum($B, $A)" to your answer, ' +
  'where $A stands for any code. If that gives your own edits, it is applied to the others, and nobody reads the result. ' +
  'If each of those errors needs its own fix, add a line "EACH DIFFERS: <the place of one>", and no pattern is tried on them.';

export async function writeBrief(brief: Brief, agent: NamedAgent, repair: Repair): Promise<Question> {
  const { state, step, branch } = repair;
  const { causes, drafts, writer, room, deferred } = brief;
  const listed = causes.flatMap((cause) => cause.listed);
  const failures = findFailuresWith(listed, getLatest(state).checked);
  // A draft is judged by what its error was about.
  const drafted = drafts.text
    ? listEdits(state).flatMap((edit) => (edit.rules ? edit.addressed.slice(0, MOST_DRAFTS_TRACED) : []))
    : [];
  const bearing =
    branch &&
    findBearing(
      { errors: [...listed, ...drafted], branch, writer, room: Math.min(room, BRANCH_DIFF_CHARACTERS) },
      step,
    );
  const files = listFiles(listed, failures, bearing, step);
  const checks = nameSome(failures.map(({ command }) => `\`${command}\``));

  const { task, wayOut } = listed.length > 0 ? OF_ERRORS : OF_DRAFTS_ALONE;

  const changes = await describeChanges(causes, repair);
  const paragraphs = [
    listed.length > 0 &&
      `${checks} ${failures.length > 1 ? 'fail' : 'fails'} with ${listed.length > 1 ? 'these errors' : 'this error'}${causes.length > 1 ? '. Those that look alike stand together, and an earlier one may cause a later one' : ''}:`,
    ...causes.map((cause, index) =>
      [...(changes[index] ?? []), writer.write(cause.listed), describeUnlisted(cause, agent)]
        .filter(Boolean)
        .join('\n'),
    ),
    deferred > 0 &&
      `There ${deferred > 1 ? 'are' : 'is'} ${count(deferred, 'more error')} of other kinds, which are not for this call.`,
    ...quoteOutputs(
      brief,
      willUpdateSnapshots(repair) ? failures.filter(({ errors }) => !errors.every(isOfSnapshot)) : failures,
    ),
    ...describeUntyped(listed, repair),
    ...describeToolsWork(failures, repair),
    drafts.text,
    ...describeBranch(bearing, repair),
    ...describePlace(files, repair),
    describeSetbacks(state),
    step.upgrade?.describe(listed),
    findAdvice(failures, listed, repair),
    step.renderPrompt(),
    bearing?.diff && OF_BRANCH,
    causes.some(({ isSample }) => isSample) && OF_SAMPLES,
    [task, describeRules(repair), OF_ANSWER, wayOut].join('\n'),
  ];
  return { prompt: paragraphs.filter(Boolean).join('\n\n'), files };
}

export async function diffForBrief(changes: Change[], step: RepairStep): Promise<string> {
  const diff = (await renderDiff(treeOf(step.place), { changes })).replace(
    /^diff .*\n|^--- .*\n(?=\+\+\+ .*\n@@ )/gm,
    '',
  );
  const scrubbed = getScrubber(step).text(diff).trimEnd();
  return scrubbed.length > SETBACK_DIFF_CHARACTERS
    ? `${scrubbed.slice(0, SETBACK_DIFF_CHARACTERS)}\n(and more)`
    : scrubbed;
}

function describeUnlisted(
  { errors, listed, isSample }: BriefCause,
  { settings }: NamedAgent,
): string | undefined {
  const unlisted = errors.length - listed.length;
  if (unlisted === 0) return undefined;
  // The other agents are given no shell.
  const mayRunScripts = ['command', 'person', 'codex'].includes(settings.type);
  const atOnce = `You may also mend them all, at their root${mayRunScripts ? ' or with a codemod that you run yourself and then delete' : ''}.`;
  const plan = isSample
    ? 'Mend each that is listed in the plainest way: where your edits show a pattern, it is tried on the others, and the result is shown to you.'
    : 'They do not fit here.';
  return `There ${unlisted > 1 ? 'are' : 'is'} ${count(unlisted, 'more error')} like these. ${plan} ${atOnce}`;
}

/** A test's stack and code say more than its message. A digest begins with its check's first error. */
function quoteOutputs({ causes, room }: Brief, failures: readonly KnownResult[]): string[] {
  let left = room / 2;
  return causes.flatMap(({ listed }) => {
    const ids = new Set<string | undefined>(listed.map(({ id }) => id));
    const telling = failures.find(
      (failure) => !isCertain(failure) && !failure.old?.length && ids.has(failure.errors[0]?.id),
    );
    if (!telling || left <= 0) return [];
    const told = listed.flatMap(({ message }) => message.split('\n').map((line) => line.trim()));
    const isTold = (line: string) => told.some((words) => words !== '' && line.trim() === words);
    const lines = telling.digest.split('\n').filter((line) => line.trim() !== '' && !isTold(line));
    // Its first line is a count, and a line with a listed place only heads what follows.
    const headings = listed.filter(({ path }) => path !== undefined).map(placeOf);
    const isNews = lines
      .slice(headings.length > 0 ? 1 : 0)
      .some((line) => !headings.some((place) => line.startsWith(place)));
    if (isNews) left -= telling.digest.length;
    return isNews ? [`More from \`${telling.command}\`:`, ...lines].join('\n  ') : [];
  });
}

function describeBranch(bearing: Bearing | undefined, { branch }: Repair): string[] {
  if (!branch || !bearing?.diff) return [];
  const subjects = branch.listSubjects(bearing.paths).map((subject) => `- ${subject}`);
  return [
    ...(subjects.length > 0 ? [`The commits of this branch that bear on it:\n${subjects.join('\n')}`] : []),
    `What this branch has changed that may bear on it:\n${bearing.diff}`,
  ];
}

function describePlace(files: string[], { state, step, settings }: Repair): string[] {
  const { cwd } = step.context;
  const folder = treePath(step.workspace, cwd);
  const lines = [];
  if (folder)
    lines.push(
      `The paths above start at the workspace's root. You are in ${folder}, where those below start.`,
    );
  if (files.length > 0) lines.push(`Look first at: ${files.map((file) => relative(cwd, file)).join(', ')}`);
  if (!settings.isOfBranch) return lines;

  const editable = listEditableProjects(state.failedProjects, readGraph(step));
  const folders = editable
    .map((project) => relative(cwd, join(step.workspace, project.folder)) || '.')
    .sort();
  const named = folders.length <= MOST_FOLDERS ? `: ${folders.join(', ')}` : '';
  return [
    ...lines,
    `You may edit the failing projects and their dependencies${named}. Edit no other project.`,
  ];
}

/** Those since the last plain gain, and from just before it: the rest of a refused edit may have been that gain. */
function describeSetbacks({ setbacks, stages }: RepairState): string | undefined {
  const lastGain = stages.findLastIndex(
    ({ edit, caused }) => edit && edit.mended.length > 0 && caused.length === 0,
  );
  const recent = setbacks.filter(({ at }) => at >= lastGain);
  const told = recent
    .slice(-MOST_SETBACKS_TOLD)
    .map(({ by, outcome, diff }) => `- ${by}: ${outcome}${diff ? `\n${diff}` : ''}`);
  return told.length > 0 ? `Already tried:\n${told.join('\n')}` : undefined;
}

function listFiles(
  listed: ErrorSite[],
  failures: KnownResult[],
  bearing: Bearing | undefined,
  step: RepairStep,
): string[] {
  const wanted = new Set(listed.map(({ id }) => id));
  const narrowed = failures.map((failure) => ({
    ...failure,
    errors: failure.errors.filter(({ id }) => wanted.has(id)),
  }));
  const ofBranch = bearing?.paths.slice(0, MOST_BRANCH_FILES).map((path) => join(step.workspace, path)) ?? [];
  return [...new Set([...listRelevantFiles(narrowed, step), ...ofBranch.filter(isFile)])];
}
