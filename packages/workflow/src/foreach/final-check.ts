// Later tasks, checks and other projects change the tree too, so the kept items' checks must pass on the final one.
import { installEdits } from '#checks';
import type { EngineContext, Failure } from '#core';
import { count } from '#terminal';
import type { Step } from '../kinds/kind';
import { groupFailures, type ItemFailure } from './failures';
import type { ItemWork } from './item-work';
import { checkItems } from './recheck';
import type { ItemOutputs } from './standing';

/** Gives the kept items whose checks fail on the tree as it is. */
export async function findBrokenItems(
  { done, tree: passedOn }: ItemOutputs,
  { work, step, context }: { work: ItemWork; step: Step; context: EngineContext },
  width: number,
): Promise<ItemFailure[]> {
  if (context.tree) {
    await installEdits(step.site);
    if (context.tree.takeSnapshot().content === passedOn) return [];
  }
  const items = done.map((value, index) => ({ value, number: index + 1 }));
  const faults = await checkItems(items, work, width);
  return done.flatMap((item, index) => {
    const fault = faults[index];
    return fault ? { item, reason: fault.reason } : [];
  });
}

export function describeBroken(broken: readonly ItemFailure[]): Failure {
  return {
    message: `later edits have broken ${count(broken.length, 'item')} that had passed`,
    digest: groupFailures(broken).join('\n'),
  };
}
