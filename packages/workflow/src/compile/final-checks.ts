// What a job owes on its final tree: the checks of its workflow, and those of the workflows nested in it.
import { type EngineContext, type EngineTask, extendContext, type TaskContext } from '#core';
import { type CheckEntry, isTreeCheck } from '../file/definition';
import type { PreparedJob } from '../job/prepare';
import { nestLevel, outermostLevel } from './graph';
import type { Level } from './task';
import { compileChecks, findFailingAmong } from './verify';

const FINAL = ' (final)';

type Results = TaskContext['results'];

interface Choice {
  /** What the job's tasks gave, if they ran in another run. Empty for a cached patch. */
  results?: Results;
  /** Leaves out some of the checks. */
  isDue?(entry: CheckEntry): boolean;
}

export function compileFinalChecks(
  prepared: PreparedJob,
  first: string[],
  { results, isDue = () => true }: Choice = {},
): EngineTask[] {
  const outermost = outermostLevel(prepared);
  const checks = compileChecks(outermost, first, prepared.definition.verify.filter(isDue), { isFinal: true });
  for (const level of listEndedLevels(outermost, results)) {
    const entries = level.definition.verify
      .filter((entry) => isTreeCheck(entry) && isDue(entry))
      .map((entry) => ({ ...entry, id: entry.id + FINAL, repeats: entry.id }));
    const previous = checks.at(-1);
    for (const check of compileChecks(level, previous ? [previous.id] : first, entries))
      checks.push(Object.assign(check, { role: 'check' }));
  }
  return checks;
}

/** Runs the checks that judge a tree by itself, for a caller that owns no edits. */
export async function findFailingCheck(
  prepared: PreparedJob,
  context: EngineContext,
  { isDue = () => true }: Pick<Choice, 'isDue'> = {},
): ReturnType<typeof findFailingAmong> {
  const outermost = outermostLevel(prepared);
  for (const level of [outermost, ...listEndedLevels(outermost)]) {
    if (level.enabled?.(context) === false) continue;
    const entries = level.definition.verify.filter((entry) => isTreeCheck(entry) && isDue(entry));
    const failure = await findFailingAmong(entries, level, context);
    if (failure) return failure;
  }
  return undefined;
}

/** The nested workflows, at any depth, once their time limits have ended with them. */
function listEndedLevels(outer: Level, results?: Results): Level[] {
  const withResults = (context: TaskContext) => (results ? extendContext(context, { results }) : context);
  return outer.definition.tasks.flatMap((entry) => {
    if (!entry.loaded?.nested) return [];
    const level = nestLevel(entry, entry.loaded.nested, outer);
    const ended: Level = {
      ...level,
      remainingMs: undefined,
      frame: (context) => level.frame(withResults(context)),
      // Its condition may have changed with the edits, so it counts only where no task has run.
      enabled(context) {
        const known = Object.values(withResults(context).results);
        if (known.length === 0) return level.enabled?.(context) ?? true;
        return known.some(({ id, status }) => id.startsWith(level.prefix) && status === 'succeeded');
      },
    };
    return [ended, ...listEndedLevels(ended, results)];
  });
}
