// The files as rules would leave them.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ErrorSite } from '#checks';
import { type Change, Scope, type SnapshotId } from '#core';
import { applyRules, fitsError, type Rule, type RuleEdit } from '#rules';
import type { RepairStep } from '../state/step';
import { groupRuleSites } from './sites';

/** The parser's memory is freed only between turns of the event loop. */
const FILES_A_TURN = 20;

export type SiteEdit = RuleEdit<ErrorSite> & { path: string };

export interface Draft {
  files: { path: string; original: string; text: string; edits: SiteEdit[] }[];
  edits: SiteEdit[];
  changes: Change[];
}

interface Request {
  errors: readonly ErrorSite[];
  rules: readonly Rule[];
  /** The tree that has those errors. */
  mark: SnapshotId;
  isWanted(edit: SiteEdit): boolean;
}

export async function draftEdits(
  { errors, rules, mark, isWanted }: Request,
  step: RepairStep,
): Promise<Draft> {
  const { tree, context } = step;
  const writes = new Scope(step.writes);
  const files: Draft['files'] = [];
  let filesRead = 0;
  for (const [path, sitesOfFile] of groupRuleSites(errors, step)) {
    const sites = sitesOfFile.filter((site) => rules.some((rule) => fitsError(rule, site)));
    const entry = sites.length > 0 && writes.contains(path) ? tree.entryAt(mark, path) : undefined;
    const original = entry?.type === 'file' ? tree.text(entry) : undefined;
    // Bytes that are no UTF-8 would not survive being written back.
    if (original === undefined || original.includes('\ufffd')) continue;

    const applyAt = (chosen: ErrorSite[]) => {
      const { text, edits } = applyRules(path, original, chosen, rules);
      return { path, original, text, edits: edits.map((edit) => ({ ...edit, path })) };
    };
    const whole = applyAt(sites);
    const file = whole.edits.every(isWanted)
      ? whole
      : applyAt(whole.edits.filter(isWanted).map(({ site }) => site));
    if (file.text !== original && file.edits.every(isWanted)) files.push(file);
    if (++filesRead % FILES_A_TURN === 0) await nextTurn();
    context.signal.throwIfAborted();
  }
  const changes = tree.rewrite(
    files.map(({ path, text }) => ({ path, before: tree.entryAt(mark, path), text })),
  );
  return { files, edits: files.flatMap(({ edits }) => edits), changes };
}
