// What was tried and what was said, for the person who watches and for the one who reviews.
import type { Repair } from '../state/proposal';
import type { Attempt, Remark } from '../state/state';
import { getScrubber } from '../state/workspace';

type Noting = Pick<Repair, 'state' | 'step'>;

export function noteAttempt(given: Attempt, { state, step }: Noting): Attempt {
  const attempt = getScrubber(step).value(given);
  step.context.logger.info(`${attempt.by}: ${attempt.outcome}`);
  state.attempts.push(attempt);
  return attempt;
}

/** An agent may say the same at each call. */
export function noteRemark(remark: Remark, { state }: Noting): void {
  if (!state.remarks.some(({ text }) => text === remark.text)) state.remarks.push(remark);
}
