// A verdict in words, for the person who watches and for the next brief.
import { type ErrorSite, isGreen, listErrors, listErrorsOf } from '#checks';
import { count, nameSome } from '#terminal';
import { describeFindings } from '../accept/honesty';
import type { Objection } from '../accept/objections';
import type { Verdict } from '../state/proposal';
import { getLatest } from '../state/queries';
import type { KeptEdit, RepairState } from '../state/state';
import type { GuardedStep } from '../state/step';

/** The state has taken in the verdict already. */
export function describeVerdict(verdict: Verdict, state: RepairState, step: GuardedStep): string {
  switch (verdict.type) {
    case 'kept':
      return (
        describeKept(verdict.edit, state) + (verdict.edit.doubts?.length ? ', if a person accepts it' : '')
      );
    case 'unchanged':
      return 'changed nothing';
    case 'refused':
      return describeObjection(verdict.objection, step);
    case 'useless':
      return 'undone, as it mended no error';
    case 'harmful': {
      const { comparison, checked } = verdict.after;
      return `undone, as it made things worse: ${listSome(comparison.fresh.length > 0 ? comparison.fresh : listErrorsOf(checked))}`;
    }
    case 'repeats':
      return 'undone, as it brought back the errors of an earlier attempt';
    case 'overtaken':
      return 'not needed, as the checks pass with what you have saved';
    case 'uncheckable':
      return `undone, as ${verdict.reason}`;
    case 'weakened':
      return 'not kept, as a check has been weakened';
  }
}

export function describeObjection(objection: Objection, step: GuardedStep): string {
  switch (objection.type) {
    case 'outside-writes':
      return `rejected: it changed ${nameSome(objection.paths)}, outside "writes"`;
    case 'out-of-reach':
      return `rejected: it changed ${nameSome(objection.paths)}, in a project that does not fail and that no failing project depends on`;
    case 'pins-back':
      return `rejected, as it pins a package back: ${objection.how}`;
    case 'lifts-safeguard':
      return `rejected, as only the user may change "${objection.setting}" in ${objection.path}`;
    case 'renames-back':
      return `rejected, as it undoes the branch: ${objection.path} would export "${objection.to}" again, and not "${objection.from}". Carry the new name through instead`;
    case 'dishonest':
      return `rejected, as it weakens the check: ${describeFindings(objection.findings, step)}`;
    case 'loses-tests':
      return `rejected, as it weakens the check: ${objection.losses.join('; ')}`;
    case 'rejected':
      return `not kept, as a person has rejected such an edit: ${describeFindings(objection.findings, step)}`;
    case 'doubtful':
      return `not kept, as only a person can accept it: ${describeFindings(objection.findings, step)}`;
  }
}

function describeKept(edit: KeptEdit, state: RepairState): string {
  const { checked, caused } = getLatest(state);
  const mended = edit.mended.length;
  if (isGreen(checked)) return 'the checks pass';
  if (mended === 0 && edit.carried) return 'kept, though no check has shown a difference';
  if (mended === 0)
    return edit.isCorrection ? 'corrected a draft' : 'kept for now, though it mended no error';
  const gain = `mended ${count(mended, 'error')}, with ${count(listErrorsOf(checked).length, 'error')} left`;
  return caused.length > 0
    ? `${gain}. It is kept for now, but these came with it: ${listSome(caused)}`
    : gain;
}

function listSome(errors: readonly ErrorSite[]): string {
  return listErrors(errors, { most: 5 }).replaceAll('\n', '; ');
}
