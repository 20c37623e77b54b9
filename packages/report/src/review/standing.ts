// What became of a run, where its status alone would mislead, and what can be done next.
import type { ProjectView, RunView, Standing } from '../view/view';

const WORDS: Record<Standing, string> = {
  undone: 'undone by you',
  offered: 'offered for you to accept',
  unchecked: 'applied, with the checks not run',
};

/** In a word or a few, for a list of runs. */
export function labelStatus({ status, standing }: Pick<ProjectView, 'status' | 'standing'>): string {
  if (standing) return WORDS[standing];
  return status === 'rolled-back' ? 'failed, and rolled back' : status;
}

/** With the word that `--json` has for it, unless that is "succeeded" and would read as a pass. */
export function describeStatus({ status, standing }: Pick<ProjectView, 'status' | 'standing'>): string {
  if (standing) return standing === 'unchecked' ? WORDS[standing] : `${status} (${WORDS[standing]})`;
  return status === 'pending' ? 'not run' : status;
}

export function listNextSteps({ runId, status, parts, ended, goesOn }: RunView): string[] {
  const waiting =
    status === 'waiting'
      ? parts.flatMap(({ steps }) => steps).filter((step) => step.status === 'waiting')
      : [];
  const isKept = parts.some((part) => hasGoodEdits(part) && !part.proposed && part.changes.length > 0);
  const isCutOff = status === 'interrupted' && !ended;
  const canUndo = status !== 'waiting' && ended && (isKept || parts.some(isLeftStanding));
  return [
    waiting.some(({ suspended }) => suspended) &&
      `When you have done it: knack resume ${runId} [--answer <text>]`,
    waiting.some(({ suspended }) => !suspended) && `Go on: knack approve ${runId}`,
    status === 'waiting' && `Refuse: knack rollback ${runId}`,
    isCutOff && `Go on: knack resume ${runId}`,
    goesOn && `Go on, without paying again for what was mended: knack resume ${runId}`,
    (isCutOff || canUndo) && `Undo: knack rollback ${runId}`,
  ].filter((line) => typeof line === 'string');
}

export function hasGoodEdits({ status, partial }: ProjectView): boolean {
  return status === 'succeeded' || partial === true;
}

export function isLeftStanding({ status, partial, changes, restores, isolated }: ProjectView): boolean {
  const stopped = (status === 'failed' && !partial) || status === 'interrupted';
  return stopped && !isolated && changes.length > 0 && restores.length === 0;
}
