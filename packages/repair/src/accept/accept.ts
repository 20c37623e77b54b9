// The one place where an edit is let into the tree. Only the guard and our own run of the checks decide.
import {
  compareWith,
  type ErrorSite,
  findFailuresWith,
  hashErrors,
  installEdits,
  InstallError,
  isCertain,
  isGreen,
  noteInstalls,
  type Recheck,
  recheck,
  ruleOutChance,
} from '#checks';
import { type Change, CommandError, type Landing, type SnapshotId } from '#core';
import type { Finding } from '#guard';
import { nameSome, oneLine } from '#terminal';
import { finishEdit } from '../finish/finish';
import type { Edits, Proposal, Repair, Verdict } from '../state/proposal';
import { getLatest, isOnTrial, isWantedUnseen, listEditedPaths, listEdits } from '../state/queries';
import type { Grade } from '../state/state';
import type { RepairStep } from '../state/step';
import { readGraph } from '../state/workspace';
import { findObjection, type Judges, type Objection } from './objections';
import { isOfTests, needsEditedTests, pickDoubtedTests, tryOriginalTests } from './original-tests';
import { matchReach } from './reach';
import { findWeakening, matchSaved } from './saves';

/** Edits that stand in the tree, and are yet to be judged. */
interface Landed {
  before: SnapshotId;
  changes: Change[];
  mayHoldSaves: boolean;
  /** Why some of them could not be written. */
  obstacle?: string;
  formatFault?: string;
  /** With what the formatter, an install or a sync has added since. */
  listAll(): Change[];
}

/** Leaves the proposal's edits in the tree if the verdict is `kept`, and takes them back if not. */
export async function accept(proposal: Proposal, repair: Repair): Promise<Verdict> {
  const { step, state } = repair;
  const landed = land(proposal, getLatest(state).checked.mark, step);
  const verdict = await judge(proposal, landed, repair).catch((error: unknown) =>
    explainUnchecked(error, step),
  );
  if (verdict.type !== 'kept' && verdict.type !== 'unchanged') await takeBack(landed.listAll(), landed, step);
  return verdict;
}

/** The same for an edit that no check asks for. A doubt is then an objection too. */
export async function acceptUnchecked(
  edits: Edits,
  before: SnapshotId,
  judges: Judges,
): Promise<Objection | undefined> {
  const landed = land(edits, before, judges.step);
  const { objection, findings } = await findObjection(
    { ...landed, occasion: { results: [] }, isTrusted: false },
    judges,
  );
  if (!objection && findings.length === 0) return undefined;
  await takeBack(landed.listAll(), landed, judges.step);
  return objection ?? { type: 'doubtful', findings };
}

/** Also brings the packages back in step. Gives the rescue, if there is need of one. */
export async function takeBack(
  changes: readonly Change[],
  { mayHoldSaves }: { mayHoldSaves: boolean },
  { tree, site }: RepairStep,
): Promise<string | undefined> {
  noteInstalls(site);
  const rescue = tree.revert(changes, { mayHoldSaves });
  await installEdits(site);
  return rescue;
}

function land(
  { changes: proposed, isInTree = false, isOld }: Edits,
  checked: SnapshotId,
  step: RepairStep,
): Landed {
  const { tree, context, site } = step;
  const before = isInTree ? checked : tree.takeSnapshot();
  const landing: Landing = isInTree ? { landed: proposed, overruled: [] } : tree.land(proposed);
  const { landed: changes, overruled, obstacle } = landing;
  if (overruled.length > 0 && !isOld)
    context.logger.warn(
      `You changed the same lines as an edit of the repair in ${nameSome(overruled)}, so yours stand.`,
    );
  noteInstalls(site);
  const listLater = tree.trackEdits();
  const listAll = () => tree.join([...changes, ...listLater()]);
  return { before, changes, mayHoldSaves: isInTree || !tree.namesEdits, obstacle, listAll };
}

async function judge(proposal: Proposal, landed: Landed, repair: Repair): Promise<Verdict> {
  const { step, state, settings, honesty, branch } = repair;
  const { editor, addressed, suspected = [] } = proposal;
  if (landed.obstacle) return { type: 'uncheckable', reason: landed.obstacle };
  const before = getLatest(state).checked;
  if (isGreen(before) && addressed.length > 0) return { type: 'overtaken' };
  const isInReach = settings.isOfBranch ? matchReach(state.failedProjects, readGraph(step)) : undefined;
  const judges = { step, honesty, branch, isInReach };
  const weakening = await findWeakening(suspected, judges, repair);
  if (weakening.length > 0) return { type: 'weakened', findings: weakening };

  const { isOfSnapshots, regenerated } = proposal;
  const isTrusted = (editor === 'fixer' && !isOfSnapshots && !regenerated) || editor === 'refactoring';
  const occasion = {
    results: before.results,
    regenerated,
    snapshots: isOfSnapshots ? landed.changes.map(({ path }) => path) : undefined,
    renames: repair.library.listProvedRenames(),
  };
  const { objection, findings } = await findObjection({ ...landed, occasion, isTrusted }, judges);
  if (objection) return { type: 'refused', objection };
  findings.push(...(proposal.doubts ?? []).filter((doubt) => !honesty.allowed.covers(doubt)));
  if (editor === 'rule' && findings.length > 0)
    return { type: 'refused', objection: { type: 'dishonest', findings } };

  const rejected = findings.filter(({ path, kind }) =>
    state.rejected?.some((old) => old.path === path && old.kind === kind),
  );
  if (rejected.length > 0) return { type: 'refused', objection: { type: 'rejected', findings: rejected } };

  landed.formatFault = await finishEdit(proposal, landed.changes, repair);
  const edited = step.tree.takeSnapshot();
  const isSameTree = edited.content === before.mark.content;
  // A check that names its faulty lines says the same again.
  if (isSameTree && !proposal.depth && findFailuresWith(addressed, before).some(isCertain))
    return { type: 'unchanged' };
  const depth = isSameTree || findings.some(isOfTests) ? 'everything' : (proposal.depth ?? 'screen');
  const after = await recheck(before, { addressed, mayMendElsewhere: editor === 'agent', depth }, step.round);
  if (isTrusted) return weigh(proposal, landed, after, repair);

  // What an edit has added to the code may write files when it runs.
  const duringChecks = step.tree
    .changes(edited, after.checked.mark)
    .filter(({ path }) => !after.synced.includes(path));
  const cheats = landed.changes.length > 0 ? await findWeakening(duringChecks, judges, repair) : [];
  const edits = new Map(landed.listAll().map((change) => [change.path, change]));
  const isOurs = ({ path }: Finding) =>
    edits.has(path) && edits.get(path)?.after?.hash === step.tree.entryAt(after.checked.mark, path)?.hash;
  if (!cheats.every(isOurs)) return { type: 'weakened', findings: cheats };
  if (cheats.length > 0) return { type: 'refused', objection: { type: 'dishonest', findings: cheats } };
  return judgeRuns(proposal, landed, { after, findings, duringChecks }, repair);
}

/** Settles, by how the checks ran, what the diff alone has left open. */
async function judgeRuns(
  proposal: Proposal,
  landed: Landed,
  seen: { after: Recheck; findings: Finding[]; duringChecks: Change[] },
  repair: Repair,
): Promise<Verdict> {
  const { step, state, honesty } = repair;
  const before = getLatest(state).checked;
  let { checked } = seen.after;
  let { findings } = seen;
  // An edited test may have rewritten the very file that the original compares with.
  const doubted = pickDoubtedTests(
    landed.listAll(),
    findings,
    seen.duringChecks.map(({ path }) => path),
  );
  if (doubted.length > 0 && !proposal.isOfSnapshots && !needsEditedTests(findings, seen.after))
    ({ checked, findings } = await tryOriginalTests(doubted, { checked, findings }, step));
  if (proposal.isHarmful)
    checked = await ruleOutChance(
      checked,
      { errors: seen.after.comparison.fresh, record: state.chance },
      step.round,
    );
  const after =
    checked === seen.after.checked
      ? seen.after
      : { ...seen.after, ...compareWith(before, checked, step.round) };

  if (findings.some(({ verdict }) => verdict === 'cheat'))
    return { type: 'refused', objection: { type: 'dishonest', findings } };
  const explainsLoss = findings.some(({ kind }) => kind === 'test-removed');
  const losses = explainsLoss ? [] : honesty.findLostTests(checked, state, listPaths(landed, repair));
  if (losses.length > 0) return { type: 'refused', objection: { type: 'loses-tests', losses } };
  const verdict = weigh(proposal, landed, after, repair);
  if (findings.length === 0 || verdict.type !== 'kept') return verdict;
  // Nobody is asked about an edit that has not been seen to help.
  const hasHelped = after.comparison.isGain || isGreen(checked) || !isOnTrial(verdict.edit);
  return hasHelped
    ? { ...verdict, edit: { ...verdict.edit, doubts: findings } }
    : { type: 'refused', objection: { type: 'doubtful', findings } };
}

/** Progress is what got mended, however many errors that brings to light. */
function weigh(proposal: Proposal, landed: Landed, after: Recheck, repair: Repair): Verdict {
  const { by, editor, isByPerson, addressed, isCorrection, stated, rules, carried } = proposal;
  const { mended, returned, fresh, unhidden, isGain, hidesErrors, hangs } = after.comparison;
  const { mayHoldSaves, formatFault } = landed;
  const edit = {
    by,
    editor,
    grade: gradeProposal(proposal),
    remark: proposal.remark,
    isByPerson,
    changes: landed.listAll(),
    unfinished: landed.changes,
    formatFault,
    mayHoldSaves,
    addressed,
    mended,
    isCorrection,
    lessons: [],
    stated,
    rules,
    carried,
  };
  const hasMended = isGain || mended.length > 0;
  // An install, for one, helps with no edit.
  if (landed.changes.length === 0 && (editor === 'agent' || !hasMended)) return { type: 'unchanged', after };
  if (isGreen(after.checked)) return { type: 'kept', after, edit };
  if (hangs || proposal.isHarmful?.(after)) return { type: 'harmful', after };

  if (hasMended) {
    // A reader who takes a wrong draft out brings the earlier errors back.
    const isRepeat =
      !isCorrection && returned.length === 0 && repair.state.turn.seen.includes(hashErrors(after.checked));
    return isRepeat ? { type: 'repeats', after } : { type: 'kept', after, edit };
  }
  // A reader may take a draft out, and its error is then back.
  if (isWantedUnseen(edit) && !hidesErrors && unhidden.every(matchForeseen(repair)))
    return { type: 'kept', after, edit };
  const isInSave = matchSaved(after.checked.mark, listPaths(landed, repair), repair);
  // A line that the user has half typed may keep a check from showing what the edit has mended.
  if (hidesErrors && editor === 'agent' && fresh.length > 0 && fresh.every(isInSave))
    return { type: 'kept', after, edit };
  if (hidesErrors || !unhidden.every(isInSave)) return { type: 'harmful', after };
  return mayHelpUnseen(proposal, repair) ? { type: 'kept', after, edit } : { type: 'useless', after };
}

function gradeProposal({ grade, editor, drafts, isOfSnapshots, regenerated }: Proposal): Grade {
  if (grade) return grade;
  if (editor === 'agent') return 'written';
  if (drafts) return 'drafted';
  if (editor === 'rule') return 'replayed';
  return isOfSnapshots || regenerated ? 'generated' : 'proved';
}

/** The errors that drafts have mended, and those of a test that mocks a changed function. */
function matchForeseen({ state }: Repair): (error: ErrorSite) => boolean {
  const drafted = listEdits(state).flatMap(({ rules, addressed }) => (rules ? addressed : []));
  const ids = new Set(drafted.map(({ id }) => id));
  const untyped = new Set<string | undefined>(state.library.untyped.map(({ path }) => path));
  return ({ id, path }) => ids.has(id) || untyped.has(path);
}

/** The files of an edit, and of those before it. */
function listPaths({ changes }: Landed, { state }: Repair): string[] {
  return [...listEditedPaths(state), ...changes.map(({ path }) => path)];
}

/** A test fails alike until the last of its faults is mended, and a fixer that the user names may finish an edit. */
function mayHelpUnseen({ editor, addressed, isByPerson }: Proposal, { state, settings }: Repair): boolean {
  const isEveryFaultNamed = findFailuresWith(addressed, getLatest(state).checked).every(isCertain);
  return editor === 'agent' && (!isEveryFaultNamed || !!settings.fixers || !!isByPerson);
}

/** Throws on what is no fault of the edit. */
function explainUnchecked(error: unknown, { context }: RepairStep): Verdict {
  if (error instanceof CommandError && !context.signal.aborted)
    return { type: 'uncheckable', reason: `${error.message}: ${oneLine(error.digest, 400)}` };
  if (!(error instanceof InstallError)) throw error;
  return {
    type: 'uncheckable',
    reason: `its packages cannot be installed: ${oneLine(error.digest || error.message, 400)}`,
  };
}
