import { type CheckResult, describeOld, describeResults, listUnpassed, updateResults } from '#checks';
import type { EngineContext, EngineTask, TaskOutcome } from '#core';
import type { CheckEntry } from '../file/definition';
import { compileCheck, type Level, nameOf, roundOf, settingsOf } from './task';

/** The checks of a level, one after another. Nx checks that follow one another share one Nx. */
export function compileChecks(
  level: Level,
  first: string[],
  entries = level.definition.verify,
  { isFinal = false } = {},
): EngineTask[] {
  /** The results that an earlier check's Nx has brought along. Each is used once. */
  const ahead = new Map<CheckEntry, CheckResult[]>();
  /** The tree that a nested workflow's latest checks began on. */
  let tree: string | undefined;

  async function verify(entry: CheckEntry, context: EngineContext): Promise<TaskOutcome> {
    if (!ahead.has(entry)) {
      if (hasPassed(entry, level, context)) return { outputs: { passedBefore: true } };
      if (level.prefix && !entry.repeats) tree = context.tree?.takeSnapshot().content;
      const together = [entry, ...followersOf(entry, entries)];
      // What an install or a sync changes before the first check is no reason to run the checks again.
      const isFirst = isFinal && entry === entries[0];
      const onStart = isFirst ? () => context.tree?.atFirstCheck({ anew: true }) : undefined;
      const { results } = await roundOf(together, level, context).run({
        onStart,
        tidies: entry.kind.key === 'affected',
      });
      ahead.clear();
      for (const [index, check] of together.entries()) ahead.set(check, pickResults(results, index));
    }
    const results = ahead.get(entry) as CheckResult[];
    ahead.delete(entry);
    const oldErrors = results.flatMap(({ old = [] }) => old);
    if (!entry.owner) for (const note of describeOld(oldErrors)) context.logger.warn(note);
    const outcome = results[0]?.outcome;
    if (listUnpassed(results).length === 0)
      return tree ? { ...outcome, outputs: { ...outcome?.outputs, tree } } : (outcome ?? {});
    // The run stops here, and would otherwise hide the failures that the same Nx has seen.
    const digest = describeResults(listUnpassed(updateResults(results, [...ahead.values()].flat())));
    const message =
      outcome?.error instanceof Error && !entry.owner ? outcome.error.message : `\`${nameOf(entry)}\` fails`;
    return { error: { message, digest } };
  }

  const checks: EngineTask[] = [];
  for (const entry of entries) {
    const previous = checks.at(-1);
    const check = compileCheck(entry, level, previous ? [previous.id] : first);
    if (entry.kind.check)
      check.execute = (context) => verify(entry, context).catch((error: unknown) => ({ error }));
    if (isFinal) check.role = 'check';
    checks.push(check);
  }
  return checks;
}

/** The check of a `fix` task or of a nested workflow does not run again on the tree that it passed on. */
function hasPassed({ owner, repeats }: CheckEntry, level: Level, context: EngineContext): boolean {
  return [repeats, owner].some((id) => {
    const passedOn = id && context.results[level.prefix + id]?.outputs.tree;
    return passedOn !== undefined && passedOn === context.tree?.takeSnapshot().content;
  });
}

/** A check with its own time limit or retries runs alone, and so does one whose condition may read an earlier check. */
function followersOf(entry: CheckEntry, entries: readonly CheckEntry[]): CheckEntry[] {
  if (entry.kind.key !== 'nx' || entry.spec.timeout !== undefined || entry.spec.retry !== undefined)
    return [];
  const later = entries.slice(entries.indexOf(entry) + 1);
  const end = later.findIndex(
    (other) =>
      other.kind !== entry.kind || settingsOf(other) !== settingsOf(entry) || other.spec.if !== entry.spec.if,
  );
  return end < 0 ? later : later.slice(0, end);
}

/** Runs checks for a caller that owns no edits, and so neither syncs nor installs. Each has its retries. */
export async function findFailingAmong(
  entries: readonly CheckEntry[],
  level: Level,
  context: EngineContext,
): Promise<{ name: string; digest: string } | undefined> {
  const { results } = await roundOf(entries, level, context).run({ asItIs: true });
  for (const [index, entry] of entries.entries()) {
    const { retry = 0 } = entry.spec;
    let unpassed = listUnpassed(pickResults(results, index));
    for (
      let left = typeof retry === 'number' ? retry : retry.times;
      left > 0 && unpassed.length > 0;
      left--
    ) {
      const retried = await roundOf([entry], level, context).run({ asItIs: true });
      unpassed = listUnpassed(retried.results);
    }
    if (unpassed.length > 0) return { name: nameOf(entry), digest: describeResults(unpassed) };
  }
  return undefined;
}

function pickResults(results: readonly CheckResult[], index: number): CheckResult[] {
  return results.filter(({ checks }) => checks.includes(index));
}
