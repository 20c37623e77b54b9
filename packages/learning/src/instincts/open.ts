import { codeOf } from '#disk';
import { ledgerSize, readLedger } from '../record/ledger';
import type { LearningPaths } from '../record/paths';
import { leaveTrace } from '../record/trace';
import type * as Absorb from './store-lessons';
import { type Layout, withDatabase } from './database';
import { Library } from './library';

/** An index of the instinct files, and the counts of the ledger. All of it can be made again from those. */
const INDEX: Layout = {
  file: 'index.db',
  version: 1,
  recovery: 'has been made again from the ledger and the instinct files',
  schema: `
    CREATE TABLE IF NOT EXISTS instincts (
      file TEXT PRIMARY KEY, folder TEXT, stamp TEXT, id TEXT, key TEXT, fingerprint TEXT, confidence REAL, fault TEXT);
    CREATE INDEX IF NOT EXISTS by_fingerprint ON instincts (fingerprint);
    CREATE INDEX IF NOT EXISTS by_key ON instincts (key);
    CREATE TABLE IF NOT EXISTS tallies (instinct TEXT, type TEXT, event TEXT, at INTEGER, source TEXT, PRIMARY KEY (instinct, type, event));
    CREATE TABLE IF NOT EXISTS fixes (key TEXT PRIMARY KEY, at INTEGER, json TEXT);`,
};

/**
 * Opens the instincts, up to date with every fix so far. In a hurry it waits only briefly for another process,
 * and then makes do with what is there.
 */
export function withLibrary<T>(paths: LearningPaths, { hurry = false }, use: (library: Library) => T): T {
  return withDatabase(paths, INDEX, hurry ? 500 : 20_000, (db) => {
    const library = new Library(paths, db);
    try {
      library.refresh(!hurry);
      if (Number(db.mark('ledger') ?? 0) !== ledgerSize(paths)) db.transaction(() => catchUp(library));
    } catch (error) {
      if (!hurry || !codeOf(error).startsWith('SQLITE_BUSY')) throw error;
      leaveTrace(paths, 'database', 'it was locked, so a hook made do with the instincts that it had');
    }
    return use(library);
  });
}

function catchUp(library: Library): void {
  const { paths, db } = library;
  const cursor = db.mark('ledger');
  const { entries, end } = readLedger(paths, Number(cursor) <= ledgerSize(paths) ? Number(cursor) : 0);
  db.setMark('rebuilding', cursor === undefined ? 'yes' : '');
  const extracted = new Map(
    entries.flatMap((entry) => (entry.type === 'extraction' ? [[entry.key, entry.findings]] : [])),
  );
  for (const entry of entries) {
    if (entry.type === 'extraction') continue;
    if ('instincts' in entry) {
      for (const id of entry.instincts)
        db.run(
          "INSERT OR IGNORE INTO tallies VALUES (?, ?, ?, ?, '')",
          id,
          entry.type,
          entry.id,
          entry.at ?? 0,
        );
      continue;
    }
    try {
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- most entries are only counts
      (require('./store-lessons') as typeof Absorb).absorb(library, entry, extracted);
    } catch (error) {
      // One entry that cannot be read must not hold up all that come after it. A fault of the disk may pass.
      if (/^(SQLITE_|ENOSPC|EDQUOT|EIO)/.test(codeOf(error))) throw error;
      leaveTrace(paths, 'extraction', error);
    }
  }
  db.setMark('ledger', String(end));
}
