// Takes items through their work a few at a time, and keeps or drops the edits of each.
import { installEdits, noteInstalls } from '#checks';
import { type Change, type SnapshotId } from '#core';
import { isWithin } from '#disk';
import { nameSome } from '#terminal';
import type { Step } from '../kinds/kind';
import type { ItemLog } from './item-log';
import type { ItemReads } from './item-reads';
import type { Fault, ItemWork } from './item-work';
import type { Item } from './list';
import type { Standing } from './standing';

/** An item that has had its turn. */
interface Turn {
  item: Item;
  writes?: string[];
  fault?: Fault;
  changes: Change[];
}

export class Waves {
  private mark!: SnapshotId;
  private readonly retries = new Map<Item, number>();

  constructor(
    private readonly parts: {
      work: ItemWork;
      log: ItemLog;
      reads: ItemReads;
      standing: Standing;
      step: Step;
    },
    private readonly limits: { width: number; retries: number },
  ) {}

  async run(items: readonly Item[]): Promise<void> {
    const { standing, step } = this.parts;
    const queue = [...items];
    this.mark = step.tree.takeSnapshot();
    while (queue.length > 0 && standing.stopped === undefined) {
      queue.unshift(...(await this.runWave(this.takeWave(queue))));
      standing.tell();
    }
  }

  /** The next items, for as long as none may write where another does. */
  private takeWave(queue: Item[]): Turn[] {
    const wave: Turn[] = [];
    for (const item of queue.slice(0, this.limits.width)) {
      const writes = this.parts.work.writesOf(item);
      if (wave.some((other) => mayCollide(writes, other.writes))) break;
      wave.push({ item, writes, changes: [] });
    }
    queue.splice(0, wave.length);
    return wave;
  }

  /** Gives the items that must have another turn. */
  private async runWave(wave: Turn[]): Promise<Item[]> {
    const { work, log, standing, step } = this.parts;
    const isAlone = wave.length === 1;
    const faults = await allEnded(wave.map(({ item }) => work.perform(item, { isAlone })));
    const changes = this.takeChanges();
    const strays = changes.filter(({ path }) => !wave.some((turn) => mayWrite(turn, path)));
    if (strays.length > 0 && !isAlone) {
      step.context.logger.warn(
        `An item changed ${namePaths(strays)}, outside its "writes", so the items run one at a time.`,
      );
      await this.drop(changes, wave);
      this.limits.width = 1;
      return wave.map(({ item }) => item);
    }

    for (const [index, turn] of wave.entries()) {
      turn.changes = isAlone ? changes : changes.filter(({ path }) => mayWrite(turn, path));
      turn.fault = faults[index];
      if (strays.length > 0)
        turn.fault ??= { reason: `it changed ${namePaths(strays)}, outside its "writes"` };
      if (!turn.fault) this.keep(turn, { isAlone });
    }
    const failed = wave.filter(({ fault }) => fault);
    const rescues = new Map<Turn, string | undefined>();
    for (const turn of failed) rescues.set(turn, await this.drop(turn.changes, [turn]));

    const again: Item[] = [];
    for (const turn of failed) {
      const { item, fault } = turn as Required<Turn>;
      // A neighbour's broken edit may be what its checks have failed on.
      const mayBeInnocent =
        fault.isOfChecks && failed.some((other) => other !== turn && other.changes.length > 0);
      if (mayBeInnocent && (await this.passesAlone(turn))) continue;
      log.forget(item);
      if (fault.isFinal) standing.stopped = fault.reason;
      else if (this.mayRetry(item)) again.push(item);
      else standing.fail(item, fault.reason, rescues.get(turn));
    }
    return again;
  }

  private async passesAlone(turn: Turn): Promise<boolean> {
    const { work, step } = this.parts;
    if (!step.tree.put(turn.changes)) return false;
    const fault = await work.check(turn.item);
    turn.changes = this.takeChanges();
    if (fault) await this.drop(turn.changes, [turn]);
    else this.keep(turn, { isAlone: true });
    return !fault;
  }

  private keep({ item, changes }: Turn, { isAlone }: { isAlone: boolean }): void {
    const { log, reads, standing } = this.parts;
    log.add(item, changes, this.mark, reads.hash(item));
    // The checks of an item with neighbours may have run before those had made their edits.
    standing.keep(item, changes, isAlone ? this.mark.content : undefined);
  }

  /** Gives the rescue of what it takes back. */
  private async drop(changes: Change[], owners: Turn[]): Promise<string | undefined> {
    const { tree, site } = this.parts.step;
    if (changes.length === 0) return undefined;
    noteInstalls(site);
    const expected = owners.flatMap(({ item, writes = [] }) => [
      ...writes,
      ...(item.file ? [item.file] : []),
    ]);
    const rescue = tree.takeBack(changes, { expected });
    await installEdits(site);
    this.mark = tree.takeSnapshot();
    return rescue;
  }

  private takeChanges(): Change[] {
    const { tree } = this.parts.step;
    const before = this.mark;
    this.mark = tree.takeSnapshot();
    return tree.edits(before, this.mark).inside;
  }

  private mayRetry(item: Item): boolean {
    const made = this.retries.get(item) ?? 0;
    this.retries.set(item, made + 1);
    return made < this.limits.retries;
  }
}

/** No work goes on behind the back of a run that is stopping. */
export async function allEnded<T>(promises: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}

function mayCollide(these: string[] | undefined, those: string[] | undefined): boolean {
  return !these || !those || these.some((a) => those.some((b) => isWithin(a, b) || isWithin(b, a)));
}

function mayWrite({ writes }: Turn, path: string): boolean {
  return writes?.some((own) => isWithin(own, path)) ?? true;
}

function namePaths(changes: Change[]): string {
  return nameSome(changes.map(({ path }) => path));
}
