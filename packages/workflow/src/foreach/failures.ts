// Why items failed, grouped by cause.
import { type CheckResult, isBlocked } from '#checks';
import { CommandError } from '#core';
import { diagnose, type Diagnosis, shapeOf } from '#diagnose';
import { groupBy, messageOf } from '#disk';
import { count, nameSome, oneLine } from '#terminal';

const MOST_CAUSES_TOLD = 10;

export interface ItemFailure {
  item: string;
  reason: string;
  /** Holds the edits that were dropped. */
  rescue?: string;
}

export function describeFailedCheck(result: CheckResult): string {
  const { command, diagnosis, exitCode, digest } = result;
  if (isBlocked(result)) return `\`${command}\` did not run: ${digest}`;
  return `\`${command}\` ${exitCode === null ? 'timed out' : 'fails'}${describeCause(diagnosis)}`;
}

export function describeError(error: unknown): string {
  if (error instanceof CommandError) return error.message + describeCause(diagnose(error.result));
  const [headline = ''] = messageOf(error).split('\n');
  const [detail] = ((Object(error) as { digest?: string }).digest ?? '').trim().split('\n');
  return [headline.replace(/\.$/, ''), detail].filter(Boolean).join(': ');
}

/** One line for each cause, the commonest first. */
export function groupFailures(failures: readonly ItemFailure[]): string[] {
  const groups = groupBy(failures, ({ item, reason }) =>
    shapeOf((item.length > 2 ? reason.replaceAll(item, 'item') : reason).replaceAll('`', '')),
  );
  const lines = [...groups.values()]
    .sort((a, b) => b.length - a.length)
    .map((group) => {
      const [{ reason, rescue }] = group as [ItemFailure];
      const items = nameSome(group.map(({ item }) => oneLine(item, 60)));
      return `${group.length} failed (${items}): ${oneLine(reason, 200)}${rescue ? ` (knack diff ${rescue})` : ''}`;
    });
  const untold = lines.length - MOST_CAUSES_TOLD;
  return untold > 0 ? [...lines.slice(0, MOST_CAUSES_TOLD), `and ${count(untold, 'more cause')}`] : lines;
}

function describeCause(diagnosis: Diagnosis | undefined): string {
  const [first] = diagnosis?.diagnostics ?? [];
  return first ? `: ${[first.code, first.message.split('\n')[0]].filter(Boolean).join(' ')}` : '';
}
