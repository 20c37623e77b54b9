import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Database } from '../../instincts/database';
import { projectOf } from '../../instincts/scopes';
import type { LearningPaths } from '../../record/paths';
import { backlogOf, moveCursor, take } from '../store/backlog';
import { habitsOf, habitWith, tallyHabit, sight } from '../store/habits';
import { noteProgress, progressOf } from '../store/state';
import { companions } from './companions';
import { corrections } from './corrections';
import { type Fact, factOf, type Pattern } from './facts';
import { preferences } from './preferences';
import { sequences } from './sequences';

const BATCH = { observations: 1000, bytes: 8 * 2 ** 20 };
/** How many facts the miner looks back on. Corrections are rare, so they have a window of their own. */
const WINDOWS = { work: 5000, correction: 500 };

type Window = keyof typeof WINDOWS;

/** Reads all that waits for the miner, and gives how much that was. */
export async function mine(paths: LearningPaths, db: Database, signal: AbortSignal): Promise<number> {
  const windows = { work: factsIn(db, 'work'), correction: factsIn(db, 'correction') };
  const before = progressOf(db).miner;
  for (let done = before; ; await nextTurn()) {
    let start: number | undefined;
    const batch = take(
      signal.aborted ? [] : backlogOf(paths, db, 'miner'),
      ({ end }, taken) => taken < BATCH.observations && end - (start ??= end) < BATCH.bytes,
    );
    if (batch.length === 0) return done - before;
    const facts = batch.flatMap(({ seen }) => factOf(seen, ++done) ?? []);
    db.transaction(() => {
      extend(db, 'work', windows.work, facts);
      const said = facts.filter(({ kind }) => kind === 'correction');
      extend(db, 'correction', windows.correction, said);
      const patterns = [
        ...[sequences, preferences, companions].flatMap((miner) => miner(windows.work)),
        ...(said.length > 0 ? corrections(windows.correction, habitsOf(db, 'correction')) : []),
      ];
      for (const pattern of patterns) count(paths, db, pattern);
      moveCursor(db, 'miner', batch);
      noteProgress(db, { miner: done });
    });
  }
}

/** Windows overlap, so each habit knows up to which observation it has been counted. */
function count(
  paths: LearningPaths,
  db: Database,
  { occurrences, folders, opposite, ...finding }: Pattern,
): void {
  const through = habitWith(db, finding.id)?.through ?? 0;
  const fresh = occurrences.filter(({ number }) => number > through).sort((a, b) => a.number - b.number);
  const last = fresh.at(-1);
  if (!last) return;
  const places = new Set(folders ?? fresh.map(({ folder }) => folder));
  const projects = new Set([...places].map((folder) => projectOf(paths, folder)));
  const project = projects.size === 1 ? [...projects][0] : undefined;
  const seen = fresh.map(({ at, stream, kind, parts }) => ({
    at,
    project,
    text: `${kind === 'edit' ? 'edited' : kind === 'command' ? 'ran' : 'said'} \`${parts.join(' && ')}\` (${stream.split(' ')[0]})`,
  }));
  sight(db, finding, seen, last.number);
  const rival = opposite && habitWith(db, opposite);
  if (rival && rival.last <= last.at)
    tallyHabit(db, rival.id, 'contradicted', `${finding.id}:${last.number}`, last.at);
}

function factsIn(db: Database, window: Window): Fact[] {
  const rows = db.all<{ json: string }>('SELECT json FROM facts WHERE kind = ? ORDER BY number', window);
  return rows.flatMap(({ json }) => JSON.parse(json) as Fact[]).slice(-WINDOWS[window]);
}

/** A row holds the facts of one batch, under the number of its last. */
function extend(db: Database, window: Window, all: Fact[], more: readonly Fact[]): void {
  const last = more.at(-1);
  if (!last) return;
  all.splice(0, all.push(...more) - WINDOWS[window]);
  db.run('INSERT INTO facts VALUES (?, ?, ?)', window, last.number, JSON.stringify(more));
  db.run('DELETE FROM facts WHERE kind = ? AND number < ?', window, all[0]?.number ?? 0);
}
