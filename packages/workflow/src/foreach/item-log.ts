// Which items of a `foreach` are finished. It outlives a run, so that no item is paid for twice.
import { join } from 'node:path';
import type { Change, SnapshotId, TaskTree } from '#core';
import {
  ancestorsOf,
  appendJsonLines,
  isWithin,
  makePrivateFolder,
  readJsonLines,
  replaceFile,
  treeFolder,
} from '#disk';
import type { ReadHashes } from './item-reads';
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
  /** A record that has none is trusted. */
  reads?: ReadHashes;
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

  add(item: Item, changes: Change[], mark: SnapshotId, reads: ReadHashes | undefined): void {
    const paths = [...(item.file === undefined ? [] : [item.file]), ...changes.map(({ path }) => path)];
    const record = {
      version: VERSION,
      item: item.value,
      run: this.runId,
      changes,
      states: [this.read(paths, mark)],
      reads,
    };
    this.records.delete(item.value);
    this.records.set(item.value, record);
    appendJsonLines(this.file, [record]);
  }

  forget({ value }: Item): void {
    this.records.delete(value);
  }

  /** Gives the items that are done, and puts back the edits of those that a stopped run had finished. */
  recall(items: readonly Item[], hashReads: (item: Item) => ReadHashes | undefined): Map<Item, Change[]> {
    const { tree } = this;
    const mark = tree.takeSnapshot();
    const wanted = new Map(items.map((item) => [item.value, item]));
    const done = new Map<Item, Change[]>();
    const planned = new Map<string, Change>();
    const entryAt = (path: string) =>
      planned.has(path) ? planned.get(path)?.after : tree.entryAt(mark, path);
    const holds = (files: Files) =>
      Object.entries(files).every(([path, hash]) => (entryAt(path)?.hash ?? null) === hash);
    const written = this.listWritten();

    for (const record of this.records.values()) {
      const { item: value, run, changes, states, reads, isDelivered } = record;
      const item = wanted.get(value);
      if (!item) continue;
      const isOfItems = (path: string) =>
        written.has(path) || (item.file !== undefined && isWithin(path, item.file));
      if (reads && !readsSame(reads, hashReads(item), isOfItems)) continue;
      const before = Object.fromEntries(changes.map((change) => [change.path, change.before?.hash ?? null]));
      const mayReplay =
        (!isDelivered || run === this.runId) && changes.every(({ after }) => !after || tree.holds(after));
      if (states.some(holds)) done.set(item, []);
      else if (mayReplay && holds({ ...states[0], ...before })) {
        for (const { path, after } of changes)
          planned.set(path, { path, before: tree.entryAt(mark, path), after });
        record.run = this.runId;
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
    this.save();
  }

  /** The run fails for these items. The next run does them again, and puts back the edits of the others. */
  withdraw(broken: readonly string[]): void {
    for (const value of broken) this.records.delete(value);
    for (const record of this.records.values()) if (record.run === this.runId) record.isDelivered = false;
    this.save();
  }

  /** The paths that items have changed, and the folders above them. */
  private listWritten(): Set<string> {
    const changes = [...this.records.values()].flatMap((record) => record.changes);
    return new Set(changes.flatMap(({ path }) => [path, ...ancestorsOf(path)]));
  }

  private save(): void {
    const lines = [...this.records.values()].map((record) => `${JSON.stringify(record)}\n`);
    replaceFile(this.file, lines.join(''));
  }

  private read(paths: readonly string[], mark: SnapshotId): Files {
    return Object.fromEntries(paths.map((path) => [path, this.tree.entryAt(mark, path)?.hash ?? null]));
  }
}

/** What the items themselves work on is told by `states`, and is left out here. */
function readsSame(
  stored: ReadHashes,
  current: ReadHashes | undefined,
  isOfItems: (path: string) => boolean,
): boolean {
  if (stored.commands !== current?.commands) return false;
  const paths = Object.keys({ ...stored.paths, ...current.paths });
  return paths.every((path) => stored.paths[path] === current.paths[path] || isOfItems(path));
}
