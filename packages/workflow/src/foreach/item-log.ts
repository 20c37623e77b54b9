// Which items of a `foreach` are finished. It outlives a run, so that no item is paid for twice.
import { join } from 'node:path';
import type { Change, SnapshotId, TaskTree } from '#core';
import { appendJsonLines, makePrivateFolder, readJsonLines, replaceFile, treeFolder } from '#disk';
import type { Item } from './list';

const VERSION = 1;

/** By path: the hash of a file, or `null` where there is none. */
type Files = Record<string, string | null>;

interface ItemRecord {
  version: number;
  item: string;
  run: string;
  changes: Change[];
  /** The item is done while the tree has its files in any of these states. */
  states: Files[];
  /** Its task has come to an end. If its edits are gone after that, then someone did not want them. */
  isDelivered?: boolean;
}

export class ItemLog {
  private readonly file: string;
  private readonly records: Map<string, ItemRecord>;

  constructor(
    { stateDir, key }: { stateDir: string; key: string },
    private readonly runId: string,
    private readonly tree: TaskTree,
  ) {
    this.file = join(makePrivateFolder(join(treeFolder(stateDir, tree.origin), 'items')), `${key}.jsonl`);
    this.records = new Map(readJsonLines<ItemRecord>(this.file, VERSION).map((one) => [one.item, one]));
  }

  add(item: Item, changes: Change[], mark: SnapshotId): void {
    const paths = [...(item.file === undefined ? [] : [item.file]), ...changes.map(({ path }) => path)];
    const record = {
      version: VERSION,
      item: item.value,
      run: this.runId,
      changes,
      states: [this.read(paths, mark)],
    };
    this.records.delete(item.value);
    this.records.set(item.value, record);
    appendJsonLines(this.file, [record]);
  }

  forget({ value }: Item): void {
    this.records.delete(value);
  }

  /** Gives the items that are done, and puts back the edits of those that a stopped run had finished. */
  recall(items: readonly Item[]): Map<Item, Change[]> {
    const { tree } = this;
    const mark = tree.takeSnapshot();
    const wanted = new Map(items.map((item) => [item.value, item]));
    const done = new Map<Item, Change[]>();
    const planned = new Map<string, Change>();
    const entryAt = (path: string) =>
      planned.has(path) ? planned.get(path)?.after : tree.entryAt(mark, path);
    const holds = (files: Files) =>
      Object.entries(files).every(([path, hash]) => (entryAt(path)?.hash ?? null) === hash);

    for (const { item: value, run, changes, states, isDelivered } of this.records.values()) {
      const item = wanted.get(value);
      if (!item) continue;
      const before = Object.fromEntries(changes.map((change) => [change.path, change.before?.hash ?? null]));
      const mayReplay =
        (!isDelivered || run === this.runId) && changes.every(({ after }) => !after || tree.holds(after));
      if (states.some(holds)) done.set(item, []);
      else if (mayReplay && holds({ ...states[0], ...before })) {
        for (const { path, after } of changes)
          planned.set(path, { path, before: tree.entryAt(mark, path), after });
        done.set(item, changes);
      }
    }
    if (planned.size > 0 && !tree.put([...planned.values()])) return new Map();
    return done;
  }

  /** Notes the state in which the task, or its whole run, leaves the files of the items that are done. */
  deliver(done: readonly string[], { isComplete }: { isComplete: boolean }): void {
    const mark = this.tree.takeSnapshot();
    for (const record of done.flatMap((value) => this.records.get(value) ?? [])) {
      const paths = Object.keys(record.states[0] ?? {});
      // With no file to tell that it is still done, an item counts only until the list has been finished.
      if (paths.length === 0 && isComplete) this.records.delete(record.item);
      record.states = [...record.states.slice(0, 2), this.read(paths, mark)];
      record.isDelivered = true;
    }
    replaceFile(this.file, [...this.records.values()].map((one) => `${JSON.stringify(one)}\n`).join(''));
  }

  private read(paths: readonly string[], mark: SnapshotId): Files {
    return Object.fromEntries(paths.map((path) => [path, this.tree.entryAt(mark, path)?.hash ?? null]));
  }
}
