import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, readIfThere } from '#disk';
import { type LearningPaths, userFolder } from '../record/paths';
import { confidenceNow, type Counts, DAY_MS, isRetired, lastSeenOf, latestIn } from './confidence';
import type { Database } from './database';
import { filesOf, type Instinct, parseInstincts } from './file';

export const LARGEST_FILE = 256 * 1024;
const STALE_MS = 365 * DAY_MS;

/** An instinct, with where it lives and how it has done. */
export interface StoredInstinct extends Instinct, Counts {
  file: string;
  /** The confidence that its file gives. */
  stated: number;
  approved: boolean;
  scope: 'project' | 'workspace' | 'global';
  /** When anything last spoke for it, or 0. */
  lastSeen: number;
  /** The user has rolled back the latest run that used it or taught it. */
  isUndone: boolean;
  status: 'active' | 'stale' | 'retired';
}

/** The instinct files of a working tree: its own, which stay on this machine, the team's, and the user's. */
export class Library {
  readonly local: string;
  readonly team: string;
  readonly global = join(userFolder(), 'instincts');
  readonly rejected: string;
  /** The first counts least. */
  private readonly folders: string[];

  constructor(
    readonly paths: LearningPaths,
    readonly db: Database,
  ) {
    this.local = join(paths.folder, 'instincts');
    this.team = join(paths.workspace, '.knack/instincts');
    this.rejected = join(paths.folder, 'rejected');
    this.folders = [this.global, this.local, this.team];
  }

  /** Brings the index up to date. Unless `thorough`, a folder is read only if a file in it was added or replaced. */
  refresh(thorough: boolean): void {
    for (const folder of this.folders) {
      const stamp = stampOf(folder);
      if (!thorough && (this.db.mark(folder) ?? '') === stamp) continue;
      this.db.transaction(() => {
        const rows = this.db.all<{ file: string; stamp: string }>(
          'SELECT file, stamp FROM instincts WHERE folder = ?',
          folder,
        );
        const known = new Map(rows.map((row) => [row.file, row.stamp]));
        for (const file of listFolder(folder).flatMap((name) =>
          isInstinctFile(name) ? join(folder, name) : [],
        )) {
          if (known.get(file) !== stampOf(file)) this.index(folder, file);
          known.delete(file);
        }
        for (const file of known.keys()) this.db.run('DELETE FROM instincts WHERE file = ?', file);
        this.db.setMark(folder, stamp);
      });
    }
  }

  /** Indexes a file that we have just written, which spares the next hook a look at all the others. */
  written(file: string): void {
    this.index(this.local, file);
    this.db.setMark(this.local, stampOf(this.local));
  }

  /** Of two with one id and one project, the team's hides the local one, and that the global one. */
  find(condition = '1', ...values: (string | number)[]): StoredInstinct[] {
    const sql = `SELECT file, folder FROM instincts WHERE fault IS NULL AND (${condition}) AND +folder IN (?, ?, ?)`;
    const all = this.db
      .all<{ file: string; folder: string }>(sql, ...values, ...this.folders)
      .sort((a, b) => this.folders.indexOf(a.folder) - this.folders.indexOf(b.folder))
      .flatMap(({ file, folder }) => this.read(file, folder) ?? []);
    return [...new Map(all.map((one) => [`${one.id} ${one.fields.project}`, one])).values()].sort(
      (a, b) => b.confidence - a.confidence || (a.id < b.id ? -1 : 1),
    );
  }

  /** What is wrong with each file that could not be read. */
  faults(): string[] {
    const sql = 'SELECT fault FROM instincts WHERE fault IS NOT NULL AND folder IN (?, ?, ?)';
    return this.db.all<{ fault: string }>(sql, ...this.folders).map(({ fault }) => fault);
  }

  private index(folder: string, file: string): void {
    const { instinct, fault = null } = load(file);
    const { id = null, confidence = null, fields } = instinct ?? {};
    this.db.run(
      'REPLACE INTO instincts VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
      file,
      folder,
      stampOf(file),
      id,
      id?.slice(-8) ?? null,
      fields?.fingerprint ?? null,
      confidence,
      fault,
    );
  }

  private read(file: string, folder: string): StoredInstinct | undefined {
    const { instinct } = load(file);
    if (!instinct) return undefined;
    const { id, fields } = instinct;
    const isGlobal = folder === this.global;
    if (isGlobal && existsSync(join(this.rejected, `${id}.md`))) return undefined;
    const rows = this.db.all<{ type: string; count: number; last: number }>(
      'SELECT type, count(*) AS count, max(at) AS last FROM tallies WHERE instinct = ? GROUP BY type',
      id,
    );
    const row = (type: string) => rows.find((one) => one.type === type) ?? { count: 0, last: 0 };
    const counts = {
      shown: row('shown').count,
      helped: row('helped').count,
      harmed: row('harmed').count,
      confirmed: row('confirmed').count,
      contradicted: row('contradicted').count,
    };
    const lastSeen = Math.max(lastSeenOf(instinct), row('helped').last, row('confirmed').last);
    // Whoever imports an instinct vouches for its confidence as of that day.
    const vouched = Math.max(lastSeen, latestIn(fields.imported));
    const cited = isGlobal ? [] : filesOf(instinct);
    const isStale =
      (cited.length > 0 && !cited.some((path) => existsSync(join(this.paths.root, path)))) ||
      (!fields.fingerprint && lastSeen > 0 && Date.now() - lastSeen > STALE_MS);
    // A fix is for one error, and a rare error is just the one worth remembering.
    const idleMs = fields.fingerprint || vouched === 0 ? 0 : Date.now() - vouched;
    return {
      ...instinct,
      ...counts,
      confidence: confidenceNow(instinct.confidence, counts, idleMs),
      file,
      stated: instinct.confidence,
      approved: folder === this.team,
      scope: isGlobal ? 'global' : fields.project ? 'project' : 'workspace',
      lastSeen,
      isUndone: row('undone').last > Math.max(row('helped').last, row('sighted').last),
      status: isRetired(counts) ? 'retired' : isStale ? 'stale' : 'active',
    };
  }
}

export function isInstinctFile(name: string): boolean {
  return /\.(md|ya?ml)$/i.test(name) && name !== 'README.md';
}

export function load(file: string): { instinct?: Instinct; fault?: string } {
  try {
    if (statSync(file).size > LARGEST_FILE) return { fault: `${file} is past the limit of 256 kB.` };
    const text = readIfThere(file) ?? '';
    if (text.includes('\0')) return { fault: `${file}:1: this is not UTF-8 text. Save the file as UTF-8.` };
    const { instincts, faults } = parseInstincts(text, file);
    const count = instincts.length + faults.length;
    return count > 1
      ? { fault: `${file} holds ${count} instincts. Give each its own file: knack instincts import ${file}` }
      : { instinct: instincts[0], fault: faults[0] };
  } catch (error) {
    return { fault: (error as Error).message };
  }
}

function stampOf(path: string): string {
  const stat = statSync(path, { throwIfNoEntry: false });
  return stat ? `${stat.ctimeMs}:${stat.size}` : '';
}
