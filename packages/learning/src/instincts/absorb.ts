import { join } from 'node:path';
import { findingsOf } from '../lesson/fix';
import { idOf, keyOf, type Lesson, lessonOf } from '../lesson/lesson';
import { changesBetween, loadChangedFiles } from '../pair/changed-files';
import { namesIn, readIfThere, replace } from '../record/files';
import type { LearningPaths } from '../record/paths';
import { type Extraction, type Fix, note, type Relapse, type WorkflowFix } from '../record/ledger';
import { instinctOf, type Sighting, withSighting } from './compose';
import { renderInstinct } from './file';
import { type Library, load } from './library';

/** An agent's `nx` command is seen by its client's hook and by Nx's, within this time of each other. */
const ECHO_MS = 20_000;

/** A fix as `knack fixes` lists it. */
export interface FixReport {
  failed: string[];
  fixedBy: string;
  at: string;
  command: string;
  project?: string;
  instincts: string[];
  /** Why it gave no lesson. */
  why?: string;
}

/** Turns an entry of the ledger into instincts, evidence and counts. Doing it twice changes nothing. */
export function absorb(
  library: Library,
  entry: Fix | WorkflowFix | Relapse,
  extracted: ReadonlyMap<string, Extraction['findings']>,
): void {
  const { paths, db } = library;
  const textOf = (path: string) => readIfThere(join(paths.root, path));
  if (entry.type === 'relapse') {
    const { root, failure } = entry;
    const [from, to] = [failure.snapshot, entry.snapshot].map((id) => loadChangedFiles(paths, id));
    const tried =
      from &&
      to &&
      lessonOf(failure.problem, { changes: changesBetween(root, from, to), commands: [], textOf });
    const followed =
      typeof tried === 'object' && failure.shown.find((id) => keyOf(id) === keyOf(idOf(tried)));
    return void (followed && tally(library, followed, 'harmed', failure.id));
  }

  const isFix = entry.type === 'fix';
  const sighting = isFix ? entry.pass : { ...entry, source: 'workflow' };
  const key = `${isFix ? entry.pass.session : ''}:${sighting.id}:${isFix ? entry.failures[0]?.id : entry.problem.fingerprint}`;
  if (db.all('SELECT 1 FROM fixes WHERE key = ?', key).length > 0) return;
  const stored = extracted.get(key);
  const findings = stored ?? extract(paths, entry);
  const shown = isFix ? entry.failures.flatMap((failure) => failure.shown) : entry.shown;

  const instincts = findings.flatMap(
    ({ lesson, why }) =>
      (lesson && teach(library, lesson, sighting, { mayCreate: !why, isRepeat: !!stored, key })) ?? [],
  );
  for (const id of instincts.filter((one) => shown.includes(one)))
    tally(library, id, 'helped', key, sighting);
  const problem = isFix ? entry.failures[0]?.problem : entry.problem;
  const report: FixReport = {
    failed: isFix ? entry.failures.map(({ id }) => id) : [`${entry.id}:failed`],
    fixedBy: sighting.id,
    at: new Date(sighting.at).toISOString(),
    command: problem?.command ?? '',
    project: problem?.project,
    instincts,
    why: instincts.length > 0 ? undefined : (findings.find(({ why }) => why)?.why ?? 'rejected'),
  };
  if (!stored) note(paths, { type: 'extraction', key, findings });
  db.run('INSERT INTO fixes VALUES (?, ?, ?)', key, sighting.at, JSON.stringify(report));
}

function extract(paths: LearningPaths, entry: Fix | WorkflowFix): Extraction['findings'] {
  if (entry.type === 'fix') return findingsOf(paths, entry).map(({ lesson, why }) => ({ lesson, why }));
  const textOf = (path: string) => readIfThere(join(paths.root, path));
  const result = lessonOf(entry.problem, { changes: entry.changes, commands: [], textOf });
  return [typeof result === 'object' ? { lesson: result } : { why: result }];
}

function tally(
  { db }: Library,
  instinct: string,
  type: string,
  event: string,
  { at = 0, source = '' } = {},
): boolean {
  return db.run('INSERT OR IGNORE INTO tallies VALUES (?, ?, ?, ?, ?)', instinct, type, event, at, source);
}

/** Gives the id of the instinct that has this lesson, unless that was rejected. */
function teach(
  library: Library,
  lesson: Lesson,
  sighting: Sighting,
  { mayCreate, isRepeat, key }: { mayCreate: boolean; isRepeat: boolean; key: string },
) {
  const fresh = instinctOf(lesson, sighting.at);
  if (namesIn(library.rejected).some((name) => name.endsWith(`${keyOf(fresh.id)}.md`))) return undefined;
  const [known] = library.find('key = ? AND folder != ?', keyOf(fresh.id), library.global);
  if (!known && !mayCreate) return undefined;
  const { id } = known ?? fresh;
  const echoes = library.db.all(
    "SELECT 1 FROM tallies WHERE instinct = ? AND type = 'sighted' AND abs(at - ?) < ? AND (source = 'nx') != ? AND ?",
    id,
    sighting.at,
    ECHO_MS,
    Number(sighting.source === 'nx'),
    Number(/\bnx\b/.test(lesson.problem.command)),
  );
  if (echoes.length > 0 || !tally(library, id, 'sighted', key, sighting)) return id;
  // The team's files change only by a person's hand, so more evidence for one stays in the counts.
  if (known?.approved) {
    tally(library, id, 'helped', key, sighting);
    return id;
  }
  // Making the index again must not bring back an instinct that has been taken out since.
  if (!known && library.db.mark('rebuilding') && (isRepeat || wasPruned(library.paths, id))) return id;
  const stored = (known && load(known.file).instinct) ?? fresh;
  const next = withSighting(stored, lesson, sighting);
  // After the database has been made again, the file has this sighting already.
  const sighted = library.db.all("SELECT 1 FROM tallies WHERE instinct = ? AND type = 'sighted'", id).length;
  if (library.db.mark('rebuilding') && sighted <= Number(stored.fields.sightings)) return id;
  const file = known?.file ?? join(library.local, `${id}.md`);
  replace(library.paths, file, renderInstinct(next));
  library.written(file);
  return id;
}

function wasPruned({ folder }: LearningPaths, id: string): boolean {
  return namesIn(join(folder, 'pruned')).some((name) => name.endsWith(`${keyOf(id)}.md`));
}
