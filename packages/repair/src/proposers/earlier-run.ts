// An agent's edits outlive a run that is stopped or fails, so that no error is paid for twice.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isGreen, listErrorsOf } from '#checks';
import { type Change, readRun, type StoredRun } from '#core';
import { checkVersion, listFolder, readFileText, readIfThere, replaceFile, sha256, treeFolder } from '#disk';
import type { Finding } from '#guard';
import { noteRemark } from '../report/attempts';
import type { Proposal, Proposer, Repair } from '../state/proposal';
import { getLatest, listDoubts, listEdits, listOpenErrors } from '../state/queries';
import type { Experience, KeptEdit, RepairState, StoredEdit } from '../state/state';
import type { RepairStep } from '../state/step';
import { toTreePath } from '../state/workspace';

const VERSION = 1;
const BY = 'an earlier run';

interface StoredEdits {
  version: number;
  runId: string;
  edits: StoredEdit[];
  withdrawn?: Experience['withdrawn'];
  /** What has been offered, with the errors that it was for and the runs that have offered it. */
  offer?: { findings: Finding[]; errors: string[]; runIds: string[]; isRejected?: boolean };
  /** The hash of what the user had told the agent. */
  told?: string;
}

/** An edit is taken up once an error that it was made for is there, and is judged like a new one. */
export function proposeEarlierEdits({ state, step }: Repair): Proposer {
  return () => {
    if (!state.earlierEdits) {
      const stored = step.site.readOnly ? undefined : readStored(step);
      state.earlierEdits = stored?.edits ?? [];
      const { offer } = stored ?? {};
      const isAgain = listOpenErrors(state).some(({ id }) => offer?.errors.includes(id));
      if (isAgain) state.offeredBy = offer?.runIds;
      if (offer?.isRejected && isAgain) state.rejected = offer.findings;
      state.experience.withdrawn.push(...(stored?.withdrawn ?? []).map((rule) => ({ ...rule, isOld: true })));
    }
    const errors = listOpenErrors(state);
    const openIds = new Set(errors.map(({ id }) => id));
    const open = state.earlierEdits.filter((edit) => edit.errors.some(({ id }) => openIds.has(id)));
    if (open.length === 0) return Promise.resolve(undefined);

    // An edit that had mended nothing must not pass with one that had.
    const end = open.findIndex(({ isOnTrial }) => isOnTrial !== open[0]?.isOnTrial);
    const parts = new Map(
      open.slice(0, end < 0 ? undefined : end).map((edit) => [edit, splitEdit(edit, openIds)]),
    );
    const due = [...parts.values()].map((part) => part.due);
    const ids = new Set(due.flatMap((edit) => edit.errors.map(({ id }) => id)));
    const remarks = due.flatMap(({ remark }) => remark ?? []);
    const hear = () => {
      state.earlierEdits = state.earlierEdits?.flatMap((edit) => parts.get(edit)?.later ?? edit);
      for (const { text } of remarks) noteRemark({ by: BY, text }, { state, step });
    };
    return Promise.resolve({
      by: BY,
      editor: 'agent',
      changes: step.tree.join(due.flatMap(({ changes }) => changes)),
      remark: remarks.length > 0 ? { by: BY, text: remarks.map(({ text }) => text).join('\n\n') } : undefined,
      isOld: true,
      addressed: errors.filter(({ id }) => ids.has(id)),
      hear,
    });
  };
}

/** `pending` has been paid for, and is yet to be judged. */
export function storeEdits({ state, step }: Repair, pending?: Proposal): void {
  const toStored = ({
    changes,
    addressed,
    remark,
  }: Pick<KeptEdit, 'changes' | 'addressed' | 'remark'>): StoredEdit => ({
    changes,
    remark,
    errors: addressed.map(({ id, path }) => ({ id, path: path && toTreePath(path, step) })),
  });
  const kept = listEdits(state).filter(({ editor }) => editor === 'agent');
  const edits = [
    ...kept.map((edit) => ({
      ...toStored(edit),
      isOnTrial: edit.mended.length === 0 || undefined,
      isDoubtful: !!edit.doubts?.length || undefined,
    })),
    ...(state.earlierEdits ?? []),
    ...(pending ? [toStored(pending)] : []),
  ];
  const { withdrawn } = state.experience;
  const offer = describeOffer(state, step.context.runId);
  if (edits.length + withdrawn.length === 0 && !offer) return rmSync(findFile(step), { force: true });
  const stored: StoredEdits = {
    version: VERSION,
    runId: step.context.runId,
    edits,
    withdrawn,
    offer,
    told: hashPrompt(step),
  };
  replaceFile(findFile(step), JSON.stringify(stored));
}

/** A rejection stands until its errors are mended, or another offer is made. */
function describeOffer(state: RepairState, runId: string): StoredEdits['offer'] {
  const doubts = listDoubts(state);
  const findings = [...doubts, ...(state.rejected ?? [])].map(({ places, code, ...finding }) => finding);
  const errors = listErrorsOf(state.stages[0].checked).map(({ id }) => id);
  const isMended = doubts.length === 0 && isGreen(getLatest(state).checked);
  return findings.length > 0 && !isMended
    ? {
        findings,
        errors,
        runIds: [...(state.offeredBy ?? []), runId],
        isRejected: doubts.length === 0 || undefined,
      }
    : undefined;
}

function hashPrompt(step: RepairStep): string | undefined {
  const prompt = step.renderPrompt();
  return prompt && sha256(prompt);
}

/** A rule stays withdrawn until its errors are mended. */
function readStored(step: RepairStep): Pick<StoredEdits, 'edits' | 'withdrawn' | 'offer'> | undefined {
  const file = findFile(step);
  const text = readIfThere(file);
  if (text === undefined) return undefined;
  const { version, runId, edits, withdrawn, offer, told } = JSON.parse(text) as StoredEdits;
  checkVersion(version, VERSION, file);
  const isHeld = ({ before, after }: Change) =>
    [before, after].every((entry) => !entry || entry.type === 'folder' || step.tree.holds(entry));
  const run = readRun(step.place.stateDir, runId)?.state;
  if (!run) return undefined;
  const outcome = run.results[step.context.taskId]?.outputs.outcome;
  const isOpen = isUndelivered(run, outcome);
  // An agent that is told what the branch is for may answer otherwise.
  const isStillMeant = told === hashPrompt(step) || step.renderPrompt() === undefined;
  const isDue = ({ isDoubtful }: StoredEdit) =>
    isDoubtful ? isStillMeant && (isOpen || outcome === 'partial') : isOpen;
  return {
    offer,
    edits: edits.filter((edit) => isDue(edit) && edit.changes.every(isHeld)),
    withdrawn: isOpen || outcome === 'partial' ? withdrawn : [],
  };
}

/** If edits that reached the user are gone, then the user did not want them. */
function isUndelivered(state: StoredRun['state'], outcome: unknown): boolean {
  const wasStopped = !state.end || Object.values(state.results).some(({ status }) => status === 'cancelled');
  const wasDisturbed = state.end?.status !== 'succeeded' && state.end?.saved !== undefined;
  return outcome !== 'partial' && (outcome !== 'fixed' || wasStopped || wasDisturbed);
}

/** A file whose errors are not there waits: they have been mended in another way, or are still hidden. */
function splitEdit(edit: StoredEdit, openIds: ReadonlySet<string>): { due: StoredEdit; later: StoredEdit[] } {
  const withOpenErrors = new Set(edit.errors.filter(({ id }) => openIds.has(id)).map(({ path }) => path));
  const waiting = new Set(edit.errors.map(({ path }) => path).filter((path) => !withOpenErrors.has(path)));
  const pick = (isWaiting: boolean): StoredEdit => ({
    ...edit,
    changes: edit.changes.filter(({ path }) => waiting.has(path) === isWaiting),
    errors: edit.errors.filter(({ path }) => waiting.has(path) === isWaiting),
  });
  return { due: pick(false), later: [pick(true)].filter(({ changes }) => changes.length > 0) };
}

function findFile({ place, tree, job, context }: RepairStep): string {
  const key = sha256(JSON.stringify([job.folder, context.taskId])).slice(0, 16);
  return join(findFolder(place.stateDir, tree.origin), `${key}.json`);
}

function findFolder(stateDir: string, root: string): string {
  return join(treeFolder(stateDir, root), 'repairs');
}

/** No later run takes up the edits of this one, or offers again what it has offered. */
export function forgetEdits({ stateDir, root }: { stateDir: string; root: string }, runId: string): void {
  const folder = findFolder(stateDir, root);
  for (const file of listFolder(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => join(folder, name))) {
    const stored = JSON.parse(readFileText(file)) as StoredEdits;
    if (stored.runId !== runId && !stored.offer?.runIds.includes(runId)) continue;
    const { version, offer } = stored;
    const rejection: StoredEdits = {
      version,
      runId,
      edits: [],
      offer: offer && { ...offer, isRejected: true },
    };
    if (offer) replaceFile(file, JSON.stringify(rejection));
    else rmSync(file);
  }
}
