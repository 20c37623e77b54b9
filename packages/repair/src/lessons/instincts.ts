// What a repair asks of the instincts, and what it tells them at once.
import type { CheckResult, ErrorSite } from '#checks';
import { type CounterExample, note, show } from '#learning';
import type { SiteEdit } from '../rules/apply';
import type { Repair, Verdict } from '../state/proposal';
import type { RepairStep } from '../state/step';
import { getScrubber, useLearning } from '../state/workspace';
import { describeProblem } from './problem';

/** Longer code would not be met again. */
const LONGEST_COUNTER_EXAMPLE = 200;

/** What has helped before with the first failure for which anything is known. */
export function findAdvice(
  failures: readonly CheckResult[],
  listed: readonly ErrorSite[],
  { state, step }: Repair,
): string | undefined {
  const { shown, refused } = state.experience;
  const ids = new Set<string | undefined>(listed.map(({ id }) => id));
  // A known fix is looked up by a check's first error.
  for (const failure of step.job.instincts === false
    ? []
    : failures.filter(({ errors }) => ids.has(errors[0]?.id))) {
    const problem = describeProblem(failure, step);
    if (!problem?.fingerprint) continue;
    const advice = useLearning(step, (paths) => show(paths, problem, getEvent(step), new Set(refused)));
    if (!advice) continue;
    shown[problem.fingerprint] = advice.ids;
    return advice.text;
  }
  return undefined;
}

export function noteCounterExamples(wrong: readonly SiteEdit[], { state, step }: Repair): void {
  const entries = wrong
    .filter(({ code }) => code.length <= LONGEST_COUNTER_EXAMPLE)
    .map(({ rule, code }): CounterExample => {
      const not = [getScrubber(step).text(code.replace(/\s*\n\s*/g, ' '))];
      return { type: 'counter-example', code: rule.code, before: rule.before, not };
    });
  state.experience.counterExamples.push(...entries);
  if (entries.length > 0) useLearning(step, (paths) => entries.forEach((entry) => note(paths, entry)));
}

/** An instinct counts once in a repair, as a help or as a harm. */
export function noteHarm(instinct: string, verdict: Verdict, { state, step }: Repair): void {
  const { helped, harmed, refused } = state.experience;
  if (verdict.type === 'refused') refused.push(instinct);
  if ([...helped, ...harmed].includes(instinct)) return;
  harmed.push(instinct);
  useLearning(step, (paths) => note(paths, { type: 'harmed', id: getEvent(step), instincts: [instinct] }));
}

export function getEvent({ context }: RepairStep): string {
  return `${context.runId}:${context.taskId}`;
}
