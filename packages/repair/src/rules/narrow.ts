// Which errors a question lists. For a large cause that is a sample, for as long as rules then mend the rest.
import type { ErrorSite } from '#checks';
import { count } from '#terminal';
import type { Progress } from '../progress';
import type { RepairSettings, RepairStep } from '../step';
import { chooseSample, isLarge } from './sample';

export interface Narrowed {
  errors: ErrorSite[];
  /** What the agent is told of the others. */
  note?: string;
}

export function narrowCauses(
  causes: readonly { key: string; errors: ErrorSite[] }[],
  progress: Progress,
  { attempts }: RepairSettings,
  step: RepairStep,
): Narrowed {
  const recordOf = (key: string) => progress.tally?.causes[key];
  const isLastCall = progress.attempt + 1 >= attempts;
  const errors = causes.flatMap(({ key, errors: own }) => {
    if (!isLarge(own)) return own;
    const sample = chooseSample(own, step);
    const record = recordOf(key);
    const byRules = record?.mended?.rules ?? 0;
    const hasPaid = record?.sampledAt === undefined || byRules > record.sampledAt;
    if (isLastCall || !hasPaid) return [...new Set([...sample, ...own])];
    if (record) record.sampledAt = byRules;
    return sample;
  });
  const others = causes.reduce((sum, cause) => sum + cause.errors.length, 0) - errors.length;
  const note = `There ${others === 1 ? 'is' : 'are'} ${count(others, 'more error')} like these. Mend only those that are listed, each in the plainest way: your edits will be carried over to the others, so the checks need not pass yet.`;
  return { errors, note: others > 0 ? note : undefined };
}
