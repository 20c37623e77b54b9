import { type Database, type Layout, openDatabase } from '../../instincts/database';
import type { LearningPaths } from '../../record/paths';

/** Unlike the index, this cannot be made again: the observations behind it are archived, and then removed. */
const STATE: Layout = {
  file: 'observer.db',
  version: 1,
  recovery: 'the observer starts again from the observations that are not yet archived. Its instincts stay',
  schema: `
    CREATE TABLE IF NOT EXISTS cursors (pass TEXT, segment TEXT, position INTEGER, PRIMARY KEY (pass, segment));
    CREATE TABLE IF NOT EXISTS facts (kind TEXT, number INTEGER, json TEXT, PRIMARY KEY (kind, number));
    CREATE TABLE IF NOT EXISTS habits (id TEXT PRIMARY KEY, kind TEXT, at INTEGER, unwritten INTEGER, json TEXT);
    CREATE TABLE IF NOT EXISTS verdicts (json TEXT);
    CREATE TABLE IF NOT EXISTS aside (number INTEGER PRIMARY KEY, why TEXT, json TEXT);`,
};

/** The miner and the model each read every observation, and one that fails does not hold up the other. */
export type Pass = 'miner' | 'model';

export interface Progress {
  /** How many observations each pass has finished. */
  miner: number;
  model: number;
  /** Of the model's next batch, in a row. */
  failures: number;
  /** Among this many next observations is one that the agent cannot take. */
  suspects: number;
  /** Of the agent, in a row, whatever the batch. */
  faults: number;
  lastFault?: { at: number; message: string };
  lastAnalysis?: number;
}

/** Close it after use. */
export function openState(paths: LearningPaths): Database {
  return openDatabase(paths, STATE, 20_000, (db) => {
    // Observations are removed on the strength of a cursor, so it must survive a power cut.
    db.run('PRAGMA synchronous = FULL');
    const [{ quick_check: verdict } = {}] = db.all<{ quick_check?: string }>('PRAGMA quick_check(1)');
    if (verdict !== 'ok') throw Object.assign(new Error(verdict), { code: 'SQLITE_CORRUPT' });
  }).db;
}

export function progressOf(db: Database): Progress {
  const stored = JSON.parse(db.mark('progress') ?? '{}') as Partial<Progress>;
  return { miner: 0, model: 0, failures: 0, suspects: 0, faults: 0, ...stored };
}

export function noteProgress(db: Database, change: Partial<Progress>): void {
  db.setMark('progress', JSON.stringify({ ...progressOf(db), ...change }));
}

export function withState<T>(paths: LearningPaths, use: (db: Database) => T): T {
  const db = openState(paths);
  try {
    return use(db);
  } finally {
    db.close();
  }
}
