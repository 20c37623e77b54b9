import { type CheckResult, describeOld } from '#checks';
import type { EngineContext, EngineTask, TaskOutcome } from '#core';
import type { CheckEntry } from '../file/definition';
import { batchKeyOf } from './checks';
import { compileCheck, type Level, roundOf } from './task';

/** The checks of a level, one after another. Nx checks that follow one another share one Nx. */
export function compileChecks(
  level: Level,
  first: string[],
  entries = level.definition.verify,
  { isFinal = false } = {},
): EngineTask[] {
  /** The results that an earlier check's Nx has brought along. Each is used once. */
  const ahead = new Map<CheckEntry, CheckResult>();

  async function verify(entry: CheckEntry, context: EngineContext): Promise<TaskOutcome> {
    if (!ahead.has(entry)) {
      if (hasPassed(entry, level, context)) return {};
      const together = [entry, ...followersOf(entry, entries)];
      // What an install or a sync changes before the first check is no reason to run the checks again.
      const isFirst = isFinal && entry === entries[0];
      const onStart = isFirst ? () => context.tree?.atFirstCheck({ anew: true }) : undefined;
      const { results } = await roundOf(together, level, context).run({ onStart });
      ahead.clear();
      for (const [index, result] of results.entries()) ahead.set(together[index] as CheckEntry, result);
    }
    const { passed, name, digest, outcome, old = [] } = ahead.get(entry) as CheckResult;
    ahead.delete(entry);
    if (!entry.owner) for (const note of describeOld(old)) context.logger.warn(note);
    if (passed) return outcome ?? {};
    // The run stops here, and would otherwise hide the failures that the same Nx has seen.
    const others = [...ahead.values()].filter((other) => !other.passed).map((other) => other.digest);
    const message =
      outcome?.error instanceof Error && !entry.owner ? outcome.error.message : `\`${name}\` fails`;
    return { error: { message, digest: [digest, ...others].join('\n\n') } };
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

/** The check of a `fix` task does not run again on the tree that it passed on. */
function hasPassed({ owner }: CheckEntry, level: Level, context: EngineContext): boolean {
  const passedOn = owner && context.results[level.prefix + owner]?.outputs.tree;
  return passedOn !== undefined && passedOn === context.tree?.takeSnapshot().content;
}

/** A check with its own time limit or retries runs alone, and so does one whose condition may read an earlier check. */
function followersOf(entry: CheckEntry, entries: readonly CheckEntry[]): CheckEntry[] {
  const key = batchKeyOf(entry);
  if (key === undefined || entry.spec.timeout !== undefined || entry.spec.retry !== undefined) return [];
  const later = entries.slice(entries.indexOf(entry) + 1);
  const end = later.findIndex((other) => batchKeyOf(other) !== key || other.spec.if !== entry.spec.if);
  return end < 0 ? later : later.slice(0, end);
}

/** Runs checks for a caller that owns no edits, and so neither syncs nor installs. Each has its retries. */
export async function findFailingCheck(
  entries: readonly CheckEntry[],
  level: Level,
  context: EngineContext,
): Promise<CheckResult | undefined> {
  const { results } = await roundOf(entries, level, context).run({ asItIs: true });
  for (const [index, entry] of entries.entries()) {
    const { retry = 0 } = entry.spec;
    let result = results[index];
    for (let left = typeof retry === 'number' ? retry : retry.times; left > 0 && !result?.passed; left--) {
      [result] = (await roundOf([entry], level, context).run({ asItIs: true })).results;
    }
    if (!result?.passed) return result;
  }
  return undefined;
}
