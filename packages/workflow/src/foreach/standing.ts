// How the items of a `foreach` stand.
import type { Change, Logger } from '#core';
import { groupFailures, type ItemFailure } from './failures';
import type { Item } from './list';

const TELLING_MS = 1000;

interface Kept {
  /** None for an item that an earlier run has done. */
  changes: Change[];
  /** The content of the tree that its checks last passed on. */
  passedOn?: string;
  isRecalled?: boolean;
}

/** A task's outputs. */
export interface ItemOutputs {
  done: string[];
  failed: string[];
  left: string[];
  log: string[];
  /** The content of the tree that the checks of all kept items have passed on. */
  tree?: string;
}

export class Standing {
  readonly kept = new Map<Item, Kept>();
  readonly failures: ItemFailure[] = [];
  /** Why no further item is begun. */
  stopped?: string;
  private toldAt = -Infinity;

  constructor(
    private readonly items: readonly Item[],
    private readonly logger: Logger,
  ) {}

  keep(item: Item, changes: Change[], passedOn: string | undefined): void {
    this.kept.set(item, { changes, passedOn });
  }

  fail(item: Item, reason: string, rescue?: string): void {
    this.kept.delete(item);
    this.failures.push({ item: item.value, reason, rescue });
  }

  tell(): void {
    if (performance.now() - this.toldAt < TELLING_MS) return;
    this.toldAt = performance.now();
    this.logger.info(`items: ${this.describe()}`);
  }

  toOutputs(): ItemOutputs {
    const failed = new Set(this.failures.map(({ item }) => item));
    const valuesOf = (items: Item[]) => items.map(({ value }) => value);
    const recalled = [...this.kept.values()].filter(({ isRecalled }) => isRecalled).length;
    return {
      done: valuesOf(this.items.filter((item) => this.kept.has(item))),
      failed: [...failed],
      left: valuesOf(this.items.filter((item) => !this.kept.has(item) && !failed.has(item.value))),
      log: [
        this.describe() + (recalled > 0 ? ` (${recalled} done before)` : ''),
        ...groupFailures(this.failures),
        ...(this.stopped === undefined ? [] : [`stopped: ${this.stopped}`]),
      ],
    };
  }

  private describe(): string {
    const [done, failed] = [this.kept.size, this.failures.length];
    return `${done} done, ${failed} failed, ${this.items.length - done - failed} left`;
  }
}
