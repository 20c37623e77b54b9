// What speaks against an instinct or one of its rules. The team's files change only by a person's hand.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readSaved } from '#disk';
import { isSameEdit, type Rule } from '#rules';
import { replace } from '../record/files';
import type { CounterExample, Rollback, Withdrawal } from '../record/ledger';
import type { LearningPaths } from '../record/paths';
import type { Library, StoredInstinct } from './library';
import { withRulesChanged, writtenRulesOf } from './rules';

const MOST_COUNTER_EXAMPLES = 20;

/** A rule that was drawn from several has none of their patterns, and inherits what each of them must not touch. */
export function addCounterExample(library: Library, { code, before, not }: CounterExample): void {
  const rules = listLocal(library).flatMap((instinct) => writtenRulesOf(instinct).rules);
  const isWritten = rules.some((rule) => rule.code === code && rule.before === before);
  changeRules(library, (rule) =>
    rule.code === code && (!isWritten || rule.before === before)
      ? { ...rule, not: [...new Set([...rule.not, ...not])].slice(-MOST_COUNTER_EXAMPLES) }
      : rule,
  );
}

export function withdrawRule(library: Library, withdrawal: Withdrawal): void {
  changeRules(library, (rule) => (isSameEdit(rule, withdrawal) ? { ...rule, isWithdrawn: true } : rule));
}

/** What only that run has taught is set aside. What else it has used or taught needs a reader the next time. */
export function unlearnRun(library: Library, { runId, at }: Rollback): void {
  const { db, paths } = library;
  const ofRun = "type IN ('sighted', 'helped') AND instr(event, ?) > 0";
  const event = `${runId}:`;
  const rows = db.all<{ id: string; taught: number }>(
    `SELECT instinct AS id, sum(type = 'sighted') AS taught FROM tallies WHERE ${ofRun} GROUP BY instinct`,
    event,
  );
  for (const { id, taught } of rows) {
    db.run("INSERT OR REPLACE INTO tallies VALUES (?, 'undone', ?, ?, '')", id, runId, at);
    const [instinct] = library.find('id = ? AND folder = ?', id, library.local);
    // An instinct of that id may have been learned anew since, and the ledger may be read more than once.
    const isOnlyFromRun = taught > 0 && instinct?.evidence.every((line) => line.includes(event));
    if (instinct && isOnlyFromRun) setAside(paths, instinct, 'pruned');
  }
}

/** Nothing is deleted: it moves to where `import` can take it from. */
export function setAside(
  paths: LearningPaths,
  { id, file }: StoredInstinct,
  why: 'pruned' | 'replaced',
): string {
  const target = join(paths.folder, why, `${id}.md`);
  replace(paths, target, readSaved(file) ?? '');
  rmSync(file, { force: true });
  return target;
}

function listLocal(library: Library): StoredInstinct[] {
  return library.find('folder = ?', library.local);
}

function changeRules(library: Library, change: (rule: Rule) => Rule): void {
  for (const { file } of listLocal(library)) {
    const text = readSaved(file) ?? '';
    const changed = withRulesChanged(text, change);
    if (changed === text) continue;
    replace(library.paths, file, changed);
    library.written(file);
  }
}
