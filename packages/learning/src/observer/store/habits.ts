import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '#disk';
import { MOST_EVIDENCE, shortenToLine } from '../../instincts/compose';
import { confidenceOf, dayOf } from '../../instincts/confidence';
import type { Database } from '../../instincts/database';
import { type Instinct, renderInstinct, slugOf } from '../../instincts/file';
import { load } from '../../instincts/library';
import { replace } from '../../record/files';
import type { LearningPaths } from '../../record/paths';
import { note, type Tally } from '../../record/ledger';

export const LEAST_SIGHTINGS = 3;

/** A pattern, as the miner or a model puts it. */
export interface HabitFound {
  id: string;
  kind: 'sequence' | 'preference' | 'companions' | 'correction' | 'model';
  title: string;
  trigger: string;
  action: string;
  domain: string;
  fields?: Record<string, string>;
}

interface Sighting {
  at: number;
  /** One line of evidence. */
  text: string;
  project?: string;
}

/** A finding with its counts. From its third sighting on it is also an instinct. */
export interface Habit extends HabitFound {
  sightings: number;
  first: number;
  last: number;
  evidence: string[];
  /** Set for as long as all its sightings were in one Nx project. */
  project?: string;
  /** The number of the last observation that the miner has counted for it. */
  through: number;
}

export function idFor(words: string, identity: unknown): string {
  return `${slugOf(words.toLowerCase(), 48)}-${sha256(JSON.stringify(identity)).slice(0, 8)}`;
}

export function habitsOf(db: Database, kind: HabitFound['kind']): Habit[] {
  return read(db, 'kind = ?', kind);
}

export function habitWith(db: Database, id: string): Habit | undefined {
  return read(db, 'id = ?', id)[0];
}

export function sight(db: Database, finding: HabitFound, seen: readonly Sighting[], through = 0): void {
  const known = habitWith(db, finding.id);
  const times = seen.map(({ at }) => at);
  const projects = new Set([...(known ? [known] : []), ...seen].map(({ project }) => project));
  const lines = seen.slice(-MOST_EVIDENCE).map(({ at, text }) => `${dayOf(at)}: ${shortenToLine(text, 300)}`);
  const habit: Habit = {
    ...(known ?? finding),
    sightings: (known?.sightings ?? 0) + seen.length,
    first: Math.min(known?.first ?? Infinity, ...times),
    last: Math.max(known?.last ?? 0, ...times),
    evidence: [...(known?.evidence ?? []), ...lines].slice(-MOST_EVIDENCE),
    project: projects.size === 1 ? [...projects][0] : undefined,
    through,
  };
  const unwritten = Number(habit.sightings >= LEAST_SIGHTINGS);
  const json = JSON.stringify(habit);
  db.run('REPLACE INTO habits VALUES (?, ?, ?, ?, ?)', habit.id, habit.kind, habit.last, unwritten, json);
}

/** The same `event` twice counts once. */
export function tallyHabit(db: Database, id: string, type: Tally['type'], event: string, at: number): void {
  const tally: Tally = { type, id: event, at, instincts: [id] };
  db.run('INSERT INTO verdicts VALUES (?)', JSON.stringify(tally));
}

/**
 * Writes out what transactions have saved, and gives the ids of the instincts that it wrote. Files cannot join a
 * transaction, so this comes after, and doing it twice changes nothing.
 */
export function publish(paths: LearningPaths, db: Database): string[] {
  const written = read(db, 'unwritten = ?', 1).filter((habit) => write(paths, habit));
  for (const { json } of db.all<{ json: string }>('SELECT json FROM verdicts'))
    note(paths, JSON.parse(json) as Tally);
  db.transaction(() => {
    db.run('UPDATE habits SET unwritten = 0 WHERE unwritten');
    db.run('DELETE FROM verdicts');
  });
  return written.map(({ id }) => id);
}

/** Of what a model has seen only once or twice, the latest thousand wait for more. */
export function forgetUnconfirmed(db: Database): void {
  const waiting = `SELECT id FROM habits WHERE json_extract(json, '$.sightings') < ${LEAST_SIGHTINGS}`;
  db.run(`DELETE FROM habits WHERE id IN (${waiting} ORDER BY at DESC LIMIT -1 OFFSET 1000)`);
}

function write(paths: LearningPaths, habit: Habit): boolean {
  const name = `${habit.id}.md`;
  if (existsSync(join(paths.folder, 'rejected', name))) return false;
  // The team's files change only by a person's hand, so more sightings of one stay in the counts.
  if (existsSync(join(paths.workspace, '.knack/instincts', name))) {
    note(paths, { type: 'confirmed', id: dayOf(habit.last), at: habit.last, instincts: [habit.id] });
    return false;
  }
  const file = join(paths.folder, 'instincts', name);
  // What a person has reworded stays, and so does a file that they left unreadable.
  const { instinct: stored, fault } = existsSync(file) ? load(file) : {};
  if (fault) return false;
  const { id, title, trigger, action, domain, kind, evidence, sightings } = habit;
  const { project, ...kept } = stored?.fields ?? {};
  const instinct: Instinct = {
    ...(stored ?? { id, title, trigger, action }),
    confidence: Math.max(stored?.confidence ?? 0, confidenceOf(sightings)),
    evidence,
    fields: {
      ...{ domain, source: 'observer', scope: 'project', kind, created: dayOf(habit.first) },
      ...habit.fields,
      ...kept,
      ...(habit.project && (!stored || project) && { project: habit.project }),
      last_seen: dayOf(habit.last),
      sightings: String(sightings),
    },
  };
  replace(paths, file, renderInstinct(instinct));
  return true;
}

function read(db: Database, condition: string, value: string | number): Habit[] {
  const rows = db.all<{ json: string }>(`SELECT json FROM habits WHERE ${condition} ORDER BY at DESC`, value);
  return rows.map(({ json }) => JSON.parse(json) as Habit);
}
