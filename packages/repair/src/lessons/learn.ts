// Learns from an agent's edit that has been kept: rules for this repair, and lessons for later ones.
import { type CheckedTree, type ErrorSite, findFailuresWith } from '#checks';
import type { Change } from '#core';
import { fingerprintOf } from '#diagnose';
import { groupBy } from '#disk';
import { isSameEdit, learnRules } from '#rules';
import { doubtUnlisted } from '../drafts/draft';
import { isGenerated } from '../generated/marks';
import { groupRuleSites, suitsRules } from '../rules/sites';
import { getCauseKey } from '../state/causes';
import type { Repair } from '../state/proposal';
import { getLatest, listEdits, listOpenErrors } from '../state/queries';
import type { KeptEdit, Lesson } from '../state/state';
import type { RepairStep } from '../state/step';
import { getScrubber, toTreePath } from '../state/workspace';
import { describeProblem } from './problem';

const MOST_SITES_TAUGHT = 100;

/** It goes by what the edit has mended, asked for or not. Nothing that the guard doubts is learned, even if it is allowed. */
export async function learnFromEdit(edit: KeptEdit, before: CheckedTree, repair: Repair): Promise<void> {
  const { state, step, honesty } = repair;
  const { tree } = step;
  if (edit.mended.length === 0) return;
  const doubted = new Set([
    ...(edit.doubts ?? []).map(({ path }) => path),
    ...(await honesty.listAllowedDoubts(edit.changes, { results: before.results })),
  ]);

  const sitesByPath = groupRuleSites(edit.mended, step);
  const hasOtherFixes = !edit.mended.every(suitsRules);
  const unfinished = new Map(edit.unfinished?.map((change) => [change.path, change]));
  const teaching = edit.changes
    .map((change) => unfinished.get(change.path) ?? change)
    .filter(({ path }) => !doubted.has(path) && !isGenerated(path, step));
  edit.examples = teaching.flatMap((change) => {
    const { path, before: oldEntry, after } = change;
    const sites = sitesByPath.get(path);
    // After a save, the errors' places are no longer those of the text.
    if (!sites || !oldEntry || !after || oldEntry.hash !== tree.entryAt(before.mark, path)?.hash) return [];
    return { change, sites, hasOtherFixes };
  });
  if (edit.examples.length > 0) await relearnRules(repair);

  const codes = new Set(state.experience.rules.map(({ code }) => code));
  const taught = new Set(edit.examples.flatMap(({ sites }) => sites).filter(({ code }) => codes.has(code)));
  const causes = [...groupBy(edit.mended, getCauseKey).values()];
  const isOneFix = teaching.length === edit.changes.length && (causes.length === 1 || teaching.length === 1);
  edit.lessons = causes.flatMap((errors) => {
    const changes = isOneFix ? teaching : pickChangesAt(errors, teaching, step);
    const sites = errors.filter((error) => taught.has(error));
    return changes.length > 0 ? describeLessons({ errors, sites, changes }, before, repair) : [];
  });
}

/** A later example may refute what an earlier one has taught, so all are read again. */
export async function relearnRules({ state, step, types }: Repair): Promise<void> {
  const edits = listEdits(state);
  const examples = [state.experience, ...edits].flatMap((teacher) => teacher.examples ?? []);
  const stated = edits.flatMap((edit) => edit.stated ?? []);
  // Of a codemod's thousands of files, only a few are read.
  const files = examples.map(({ change, sites, hasOtherFixes }) => ({
    path: change.path,
    sites,
    hasOtherFixes,
    get before() {
      return step.tree.text(change.before) ?? '';
    },
    get after() {
      return step.tree.text(change.after) ?? '';
    },
  }));
  const codes = new Set(examples.flatMap(({ sites }) => sites.map(({ code }) => code)));
  const isWorthCompiling = types.isWarm || listOpenErrors(state).some(({ code }) => codes.has(code));
  const rules = isWorthCompiling
    ? await types.consult((typeAt) => learnRules(files, { typeAt, stated }))
    : learnRules(files, { stated });
  const refuted = state.experience.rules.filter(
    (earlier) => !rules.some((rule) => isSameEdit(rule, earlier)),
  );
  const stage = getLatest(state);
  stage.unread = doubtUnlisted(stage.unread, refuted);
  const scrubber = getScrubber(step);
  state.experience.rules = rules.filter(
    (rule) => JSON.stringify(scrubber.value(rule)) === JSON.stringify(rule),
  );
}

/** Of an edit that mends several causes, only the part in a cause's own files is known to be its fix. */
function pickChangesAt(errors: readonly ErrorSite[], changes: Change[], step: RepairStep): Change[] {
  const paths = new Set(errors.flatMap(({ path }) => (path ? toTreePath(path, step) : [])));
  const isOfCode = errors.every(({ test }) => test === undefined);
  return isOfCode ? changes.filter(({ path }) => paths.has(path)) : [];
}

/** A lesson is about the `sites` that have taught a rule, or else about a check's first error. */
function describeLessons(
  { errors, sites, changes }: { errors: ErrorSite[]; sites: ErrorSite[]; changes: Change[] },
  before: CheckedTree,
  { state, step }: Repair,
): Lesson[] {
  return findFailuresWith(errors, before).flatMap((failure) => {
    const problem = describeProblem(failure, step);
    const [root] = failure.errors;
    if (!problem || !root) return [];
    const shown = state.experience.shown[problem.fingerprint ?? ''] ?? [];
    const ofFailure = new Set(failure.errors);
    const taught = sites.filter((site) => ofFailure.has(site));
    const [first] = taught;
    if (!first) return errors.includes(root) && problem.fingerprint ? { problem, changes, shown } : [];

    const isRoot = first.code === root.code && first.message === root.message;
    const fingerprint = (isRoot && problem.fingerprint) || fingerprintOf({ ...first, weight: 'error' });
    const diagnostics = taught
      .slice(0, MOST_SITES_TAUGHT)
      .map(({ path = '', line, column, code, message }) => ({
        file: toTreePath(path, step),
        line,
        column,
        code,
        message,
      }));
    const upgrades = step.upgrade?.blame(taught);
    return {
      problem: { ...problem, fingerprint, diagnostics, upgrades },
      changes,
      shown: isRoot ? shown : [],
    };
  });
}
