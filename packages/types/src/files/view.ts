import { basename, dirname, join, resolve } from 'node:path';
import { measureBom } from '#disk';
import type { StandIn } from '../questions';
import { type Entries, readEntries, readRealPath, readStats, readText } from './disk';
import { listFoldersAbove } from './folders-above';

/** The files as one question sees them: the disk, with the stand-ins laid over it. */
export class FileView {
  /** Goes up whenever any file may have changed. */
  epoch = 0;
  private readonly standIns = new Map<string, string | null>();
  /** The folders above the stand-ins that exist, which need not be on disk. */
  private readonly impliedFolders = new Set<string>();
  private readonly realFolders = new Map<string, string>();
  private readonly texts = new Map<string, string | undefined>();

  /** Begins a question. */
  reset(standIns: StandIn[]): void {
    for (const known of [this.standIns, this.impliedFolders, this.realFolders, this.texts]) known.clear();
    this.epoch++;
    for (const standIn of standIns) this.layOver(standIn);
  }

  layOver({ path, text }: StandIn): void {
    const realPath = this.followLinks(path);
    this.standIns.set(realPath, text);
    if (text !== null) for (const folder of listFoldersAbove(realPath)) this.impliedFolders.add(folder);
    this.epoch++;
  }

  /** Without its BOM, as `tsc` reads it. */
  readFile(path: string): string | undefined {
    return this.readWhole(path)?.slice(this.measureBom(path));
  }

  readWhole(path: string): string | undefined {
    const standIn = this.findStandIn(path);
    if (standIn !== undefined) return standIn ?? undefined;
    if (!this.texts.has(path)) this.texts.set(path, readText(path));
    return this.texts.get(path);
  }

  /** What to add to an offset of TypeScript's, to get one into the whole text. */
  measureBom(path: string): number {
    return measureBom(this.readWhole(path) ?? '');
  }

  hasStandIn(path: string): boolean {
    return this.findStandIn(path) !== undefined;
  }

  isFile(path: string): boolean {
    const standIn = this.findStandIn(path);
    return standIn === undefined ? readStats(path)?.isFile() === true : standIn !== null;
  }

  isFolder(path: string): boolean {
    if (readStats(path)?.isDirectory()) return true;
    return this.impliedFolders.size > 0 && this.impliedFolders.has(this.findRealFolder(resolve(path)));
  }

  listFolder(path: string): Entries {
    const onDisk = readEntries(path);
    const folder = this.findRealFolder(resolve(path));
    const listNames = (paths: Iterable<string>) =>
      [...paths]
        .filter((child) => child !== folder && dirname(child) === folder)
        .map((child) => basename(child));
    const standInNames = listNames(this.standIns.keys());
    const isRemoved = (name: string) => this.standIns.get(join(folder, name)) === null;
    return {
      files: [...new Set([...onDisk.files, ...standInNames])].filter((name) => !isRemoved(name)).sort(),
      directories: [...new Set([...onDisk.directories, ...listNames(this.impliedFolders)])].sort(),
    };
  }

  findRealPath(path: string): string {
    return readRealPath(path) ?? this.followLinks(path);
  }

  /** Follows the links among its folders, as a workspace's package is also reached through `node_modules`. */
  followLinks(path: string): string {
    return join(this.findRealFolder(dirname(resolve(path))), basename(path));
  }

  private findStandIn(path: string): string | null | undefined {
    return this.standIns.size === 0 ? undefined : this.standIns.get(this.followLinks(path));
  }

  private findRealFolder(folder: string): string {
    if (folder === dirname(folder)) return folder;
    const realFolder = this.realFolders.get(folder) ?? this.findRealPath(folder);
    this.realFolders.set(folder, realFolder);
    return realFolder;
  }
}
