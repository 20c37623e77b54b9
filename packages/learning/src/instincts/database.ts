import { chmodSync, existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Libsql from 'libsql';
import { leaveTrace } from '../observe';
import { codeOf, type Home, makeFolder } from '../observe/home';

const VERSION = 1;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS marks (name TEXT PRIMARY KEY, value TEXT);
  CREATE TABLE IF NOT EXISTS instincts (
    file TEXT PRIMARY KEY, folder TEXT, stamp TEXT, id TEXT, key TEXT, fingerprint TEXT, confidence REAL, fault TEXT);
  CREATE INDEX IF NOT EXISTS by_fingerprint ON instincts (fingerprint);
  CREATE INDEX IF NOT EXISTS by_key ON instincts (key);
  CREATE TABLE IF NOT EXISTS tallies (instinct TEXT, type TEXT, event TEXT, at INTEGER, source TEXT, PRIMARY KEY (instinct, type, event));
  CREATE TABLE IF NOT EXISTS fixes (key TEXT PRIMARY KEY, at INTEGER, json TEXT);
  PRAGMA user_version = ${VERSION};`;

type Value = string | number | null;

/** An index of the instinct files, and the counts of the ledger. All of it can be made again from those. */
export class Database {
  private readonly db: Libsql.Database;
  private readonly statements = new Map<string, Libsql.Statement<Value[]>>();

  constructor(file: string, patienceMs: number) {
    const isNew = !existsSync(file);
    this.db = new Libsql(file);
    if (isNew) chmodSync(file, 0o600);
    this.db.exec(`PRAGMA busy_timeout = ${patienceMs}; PRAGMA synchronous = NORMAL`);
    const [{ user_version: found } = { user_version: 0 }] = this.all<{ user_version: number }>(
      'PRAGMA user_version',
    );
    if (found === 0) this.db.exec(`PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; ${SCHEMA} COMMIT`);
    else if (found !== VERSION)
      throw new Error(
        `${file} has format version ${found}, and this nx-knack reads version ${VERSION}. Upgrade nx-knack.`,
      );
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.prepared(sql).all(...values) as Row[];
  }

  /** Gives whether a row changed. */
  run(sql: string, ...values: Value[]): boolean {
    return this.prepared(sql).run(...values).changes > 0;
  }

  mark(name: string): string | undefined {
    return this.all<{ value: string }>('SELECT value FROM marks WHERE name = ?', name)[0]?.value;
  }

  setMark(name: string, value: string): void {
    this.run('REPLACE INTO marks VALUES (?, ?)', name, value);
  }

  transaction(work: () => void): void {
    this.db.exec('BEGIN IMMEDIATE');
    try {
      work();
      this.db.exec('COMMIT');
    } catch (error) {
      if (this.db.inTransaction) this.db.exec('ROLLBACK');
      throw error;
    }
  }

  close(): void {
    this.db.close();
  }

  private prepared(sql: string) {
    const statement = this.statements.get(sql) ?? this.db.prepare<Value[]>(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}

/** A database that is damaged is set aside, with a trace, and made again. */
export function withDatabase<T>(home: Home, patienceMs: number, use: (db: Database) => T): T {
  const file = join(home.folder, 'index.db');
  const attempt = () => {
    if (!existsSync(file)) makeFolder(home, home.folder);
    const db = new Database(file, patienceMs);
    try {
      return use(db);
    } finally {
      db.close();
    }
  };
  try {
    return attempt();
  } catch (error) {
    if (!/^SQLITE_(NOTADB|CORRUPT)/.test(codeOf(error))) throw error;
    renameSync(file, `${file}.damaged`);
    for (const end of ['-wal', '-shm']) rmSync(file + end, { force: true });
    leaveTrace(
      home,
      'database',
      'it was damaged, and has been made again from the ledger and the instinct files',
    );
    return attempt();
  }
}
