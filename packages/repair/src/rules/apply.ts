// The files as rules would leave them.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ErrorSite } from '#checks';
import { type Change, Scope, type SnapshotId } from '#core';
import { canWriteBack } from '#disk';
import { type Abstention, applyRules, fitsError, type Rule, type RuleEdit, type TypeAt } from '#rules';
import { isGenerated } from '../generated/marks';
import type { RepairStep } from '../state/step';
import { groupRuleSites } from './sites';

/** The parser's memory is freed only between turns of the event loop. */
const FILES_A_TURN = 20;

export type SiteEdit = RuleEdit<ErrorSite> & { path: string };
export type PlannedEdit = Pick<SiteEdit, 'site' | 'rule' | 'code' | 'path'>;

export interface SweptFile {
  path: string;
  original: string;
  text: string;
  edits: SiteEdit[];
}

export interface Sweep {
  files: SweptFile[];
  edits: SiteEdit[];
  abstentions: Abstention<ErrorSite>[];
}

interface Request {
  errors: readonly ErrorSite[];
  rules: readonly Rule[];
  /** The tree that has those errors. */
  mark: SnapshotId;
  typeAt: TypeAt;
  isWanted(edit: PlannedEdit): boolean;
}

export async function sweepFiles(
  { errors, rules, mark, typeAt, isWanted }: Request,
  step: RepairStep,
): Promise<Sweep> {
  const { tree, context } = step;
  const writes = new Scope(step.writes);
  const files: SweptFile[] = [];
  const abstentions: Sweep['abstentions'] = [];
  let filesRead = 0;
  for (const [path, sitesOfFile] of groupRuleSites(rules.length > 0 ? errors : [], step)) {
    const sites = sitesOfFile.filter((site) => rules.some((rule) => fitsError(rule, site)));
    const entry = sites.length > 0 && writes.contains(path) ? tree.entryAt(mark, path) : undefined;
    const original = entry?.type === 'file' ? tree.text(entry) : undefined;
    if (original === undefined || !canWriteBack(original) || isGenerated(path, step, original)) continue;

    const options = { typeAt, isWanted: (edit: Omit<PlannedEdit, 'path'>) => isWanted({ ...edit, path }) };
    const { text, edits, abstentions: left } = applyRules({ path, text: original, sites }, rules, options);
    if (text !== original)
      files.push({ path, original, text, edits: edits.map((edit) => ({ ...edit, path })) });
    abstentions.push(...left);
    if (++filesRead % FILES_A_TURN === 0) await nextTurn();
    context.signal.throwIfAborted();
  }
  return { files, edits: files.flatMap(({ edits }) => edits), abstentions };
}

export function toChanges({ files }: Sweep, mark: SnapshotId, { tree }: RepairStep): Change[] {
  return tree.rewrite(files.map(({ path, text }) => ({ path, before: tree.entryAt(mark, path), text })));
}
