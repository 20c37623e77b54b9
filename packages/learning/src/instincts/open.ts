import { leaveTrace } from '../observe';
import { codeOf, type Home } from '../observe/home';
import { ledgerSize, readLedger } from '../pair/ledger';
import type * as Absorb from './absorb';
import { withDatabase } from './database';
import { Library } from './library';

/**
 * Opens the instincts, up to date with every fix so far. In a hurry it waits only briefly for another process,
 * and then makes do with what is there.
 */
export function withLibrary<T>(home: Home, { hurry = false }, use: (library: Library) => T): T {
  return withDatabase(home, hurry ? 500 : 20_000, (db) => {
    const library = new Library(home, db);
    try {
      library.refresh(!hurry);
      if (Number(db.mark('ledger') ?? 0) !== ledgerSize(home)) db.transaction(() => catchUp(library));
    } catch (error) {
      if (!hurry || !codeOf(error).startsWith('SQLITE_BUSY')) throw error;
      leaveTrace(home, 'database', 'it was locked, so a hook made do with the instincts that it had');
    }
    return use(library);
  });
}

function catchUp(library: Library): void {
  const { home, db } = library;
  const cursor = db.mark('ledger');
  const { entries, end } = readLedger(home, Number(cursor) <= ledgerSize(home) ? Number(cursor) : 0);
  db.setMark('rebuilding', cursor === undefined ? 'yes' : '');
  for (const entry of entries) {
    if ('instincts' in entry) {
      for (const id of entry.instincts)
        db.run("INSERT OR IGNORE INTO tallies VALUES (?, ?, ?, 0, '')", id, entry.type, entry.id);
      continue;
    }
    try {
      // eslint-disable-next-line @typescript-eslint/no-require-imports -- most entries are only counts
      (require('./absorb') as typeof Absorb).absorb(library, entry);
    } catch (error) {
      // One entry that cannot be read must not hold up all that come after it. A fault of the disk may pass.
      if (/^(SQLITE_|ENOSPC|EDQUOT|EIO)/.test(codeOf(error))) throw error;
      leaveTrace(home, 'extraction', error);
    }
  }
  db.setMark('ledger', String(end));
}
