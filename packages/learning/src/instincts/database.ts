import { chmodSync, existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Libsql from 'libsql';
import { checkVersion, codeOf } from '#disk';
import { makeFolder } from '../record/files';
import type { LearningPaths } from '../record/paths';
import { leaveTrace } from '../record/trace';

export interface Layout {
  file: string;
  version: number;
  schema: string;
  /** What follows from setting a damaged one aside. */
  recovery: string;
}

type Value = string | number | null;

export class Database {
  private readonly db: Libsql.Database;
  private readonly statements = new Map<string, Libsql.Statement<Value[]>>();

  constructor(file: string, { version, schema }: Layout, patienceMs: number) {
    const isNew = !existsSync(file);
    this.db = new Libsql(file);
    if (isNew) chmodSync(file, 0o600);
    this.db.exec(`PRAGMA busy_timeout = ${patienceMs}; PRAGMA synchronous = NORMAL`);
    const [{ user_version: found } = { user_version: 0 }] = this.all<{ user_version: number }>(
      'PRAGMA user_version',
    );
    if (found === 0)
      this.db.exec(`PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; ${schema}
        CREATE TABLE IF NOT EXISTS marks (name TEXT PRIMARY KEY, value TEXT);
        PRAGMA user_version = ${version}; COMMIT`);
    else checkVersion(found, version, file);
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

export function withDatabase<T>(
  paths: LearningPaths,
  layout: Layout,
  patienceMs: number,
  use: (db: Database) => T,
): T {
  const { db, value } = openDatabase(paths, layout, patienceMs, use);
  db.close();
  return value;
}

/** Opens it, and leaves it open if `first` works. One that is damaged is set aside, with a trace, and made again. */
export function openDatabase<T>(
  paths: LearningPaths,
  layout: Layout,
  patienceMs: number,
  first: (db: Database) => T,
) {
  const file = join(paths.folder, layout.file);
  const attempt = () => {
    if (!existsSync(file)) makeFolder(paths, paths.folder);
    const db = new Database(file, layout, patienceMs);
    try {
      return { db, value: first(db) };
    } catch (error) {
      db.close();
      throw error;
    }
  };
  try {
    return attempt();
  } catch (error) {
    if (!/^SQLITE_(NOTADB|CORRUPT)/.test(codeOf(error))) throw error;
    renameSync(file, `${file}.damaged`);
    for (const end of ['-wal', '-shm']) rmSync(file + end, { force: true });
    leaveTrace(paths, 'database', `${layout.file} was damaged, and ${layout.recovery}`);
    return attempt();
  }
}
