// A later item can break an earlier one, so each item's checks must pass on the tree that the task leaves.
import { installEdits, noteInstalls } from '#checks';
import type { Step } from '../kinds/kind';
import type { ItemLog } from './item-log';
import type { Fault, ItemWork } from './item-work';
import type { Item } from './list';
import type { Standing } from './standing';
import { allEnded } from './waves';

const MOST_ROUNDS = 5;

/** Drops the items that no longer pass. Gives those of an earlier run among them, which must be done again. */
export async function recheck(
  { work, log, standing, step }: { work: ItemWork; log: ItemLog; standing: Standing; step: Step },
  width: number,
): Promise<Item[]> {
  const { tree, site } = step;
  const again: Item[] = [];
  for (let round = 1; work.hasChecks && again.length === 0; round++) {
    await installEdits(site);
    const mark = tree.takeSnapshot();
    const due = [...standing.kept].filter(([, { passedOn }]) => passedOn !== mark.content);
    if (due.length === 0) break;
    if (round > MOST_ROUNDS)
      throw { message: "the items' checks keep changing the tree, or keep breaking one another" };

    const dueItems = due.map(([item]) => item);
    const faults = await checkItems(dueItems, work, width);
    // What a check has changed may break another item. But a check may write a report every time.
    const checked = round === 1 ? mark : tree.takeSnapshot();
    // The latest first, since it may have edited a file after an earlier one did.
    for (const [index, [item, kept]] of [...due.entries()].reverse()) {
      const reason = faults[index]?.reason;
      if (reason === undefined) {
        kept.passedOn = checked.content;
        continue;
      }
      log.forget(item);
      if (kept.isRecalled && kept.changes.length === 0) {
        standing.kept.delete(item);
        again.unshift(item);
        continue;
      }
      const now = tree.takeSnapshot();
      const shared = kept.changes.find(({ path, after }) => tree.entryAt(now, path)?.hash !== after?.hash);
      if (shared)
        throw {
          message: `a later item has broken "${item.value}", and both changed ${shared.path}, so neither can be dropped alone: ${reason}`,
        };
      noteInstalls(site);
      const rescue = tree.takeBack(kept.changes, { expected: kept.changes.map(({ path }) => path) });
      standing.fail(item, `once the other items were done, ${reason}`, rescue);
    }
  }
  return again;
}

/** Gives a fault or none for each item, in their order. */
export async function checkItems(
  items: readonly Item[],
  work: ItemWork,
  width: number,
): Promise<(Fault | undefined)[]> {
  const faults = [];
  for (let start = 0; start < items.length; start += width) {
    const wave = items.slice(start, start + width);
    faults.push(...(await allEnded(wave.map((item) => work.check(item)))));
  }
  return faults;
}
