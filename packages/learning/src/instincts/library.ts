import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Home, namesIn, readIfThere } from '../observe/home';
import { afterUse, type Counts, isRetired } from './confidence';
import type { Database } from './database';
import { filesOf, type Instinct, parseInstinct } from './file';

const LARGEST_FILE = 256 * 1024;

/** An instinct, with where it lives and how it has done. */
export interface Known extends Instinct, Counts {
  file: string;
  approved: boolean;
  status: 'active' | 'stale' | 'retired';
}

/** The instinct files of a working tree: its own, which stay on this machine, and the team's. */
export class Library {
  readonly local: string;
  readonly team: string;
  readonly rejected: string;

  constructor(
    readonly home: Home,
    readonly db: Database,
  ) {
    this.local = join(home.folder, 'instincts');
    this.team = join(home.workspace, '.knack/instincts');
    this.rejected = join(home.folder, 'rejected');
  }

  /** Brings the index up to date. Unless `thorough`, a folder is read only if a file in it was added or replaced. */
  refresh(thorough: boolean): void {
    for (const folder of [this.local, this.team]) {
      const stamp = stampOf(folder);
      if (!thorough && (this.db.mark(folder) ?? '') === stamp) continue;
      this.db.transaction(() => {
        const rows = this.db.all<{ file: string; stamp: string }>(
          'SELECT file, stamp FROM instincts WHERE folder = ?',
          folder,
        );
        const known = new Map(rows.map((row) => [row.file, row.stamp]));
        for (const file of namesIn(folder).flatMap((name) =>
          /\.(md|ya?ml)$/.test(name) && name !== 'README.md' ? join(folder, name) : [],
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

  /** Where both have an id, the team's counts. */
  find(condition = '1', ...values: (string | number)[]): Known[] {
    const sql = `SELECT file, folder FROM instincts WHERE fault IS NULL AND (${condition}) AND +folder IN (?, ?)`;
    const rows = this.db.all<{ file: string; folder: string }>(sql, ...values, this.local, this.team);
    const all = rows
      .flatMap(({ file, folder }) => this.read(file, folder === this.team) ?? [])
      .sort((a, b) => Number(a.approved) - Number(b.approved));
    return [...new Map(all.map((one) => [one.id, one])).values()].sort(
      (a, b) => b.confidence - a.confidence || (a.id < b.id ? -1 : 1),
    );
  }

  /** What is wrong with each file that could not be read. */
  faults(): string[] {
    const sql = 'SELECT fault FROM instincts WHERE fault IS NOT NULL AND folder IN (?, ?)';
    return this.db.all<{ fault: string }>(sql, this.local, this.team).map(({ fault }) => fault);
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

  private read(file: string, approved: boolean): Known | undefined {
    const { instinct } = load(file);
    if (!instinct) return undefined;
    const rows = this.db.all<{ type: string; count: number }>(
      'SELECT type, count(*) AS count FROM tallies WHERE instinct = ? GROUP BY type',
      instinct.id,
    );
    const count = (type: string) => rows.find((row) => row.type === type)?.count ?? 0;
    const counts = { shown: count('shown'), helped: count('helped'), harmed: count('harmed') };
    const cited = filesOf(instinct);
    const isStale = cited.length > 0 && !cited.some((path) => existsSync(join(this.home.root, path)));
    const status = isRetired(counts) ? 'retired' : isStale ? 'stale' : 'active';
    return {
      ...instinct,
      ...counts,
      confidence: afterUse(instinct.confidence, counts),
      file,
      approved,
      status,
    };
  }
}

export function load(file: string): { instinct?: Instinct; fault?: string } {
  try {
    if (statSync(file).size > LARGEST_FILE) return { fault: `${file} is past the limit of 256 kB.` };
    const text = readIfThere(file) ?? '';
    return text.includes('\0')
      ? { fault: `${file}:1: this is not UTF-8 text. Save the file as UTF-8.` }
      : { instinct: parseInstinct(text, file) };
  } catch (error) {
    return { fault: (error as Error).message };
  }
}

function stampOf(path: string): string {
  const stat = statSync(path, { throwIfNoEntry: false });
  return stat ? `${stat.ctimeMs}:${stat.size}` : '';
}
