import { join } from 'node:path';
import { listFolder } from '#disk';
import { idOf, keyOf, type Lesson } from '../lesson/lesson';
import { lessonOfEdits, type Solved, toSolved } from '../lesson/solved';
import { changesBetween, loadChangedFiles } from '../pair/changed-files';
import { replace } from '../record/files';
import { type Extraction, type LedgerEntry, note, type Relapse, type Tally } from '../record/ledger';
import type { LearningPaths } from '../record/paths';
import { instinctOf, type Sighting, withSighting } from './compose';
import { renderInstinct } from './file';
import { type Library, load } from './library';
import { addCounterExample, unlearnRun, withdrawRule } from './unlearn';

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

type Extracted = ReadonlyMap<string, Extraction['findings']>;

/** Turns an entry of the ledger into instincts, evidence and counts. Doing it twice changes nothing. */
export function absorb(
  library: Library,
  entry: Exclude<LedgerEntry, Tally | Extraction>,
  extracted: Extracted,
): void {
  if (entry.type === 'counter-example') addCounterExample(library, entry);
  else if (entry.type === 'withdrawal') withdrawRule(library, entry);
  else if (entry.type === 'rollback') unlearnRun(library, entry);
  else if (entry.type === 'relapse') blameFollowedInstinct(library, entry);
  else learnFrom(library, toSolved(library.paths, entry), extracted);
}

function learnFrom(library: Library, solved: Solved, extracted: Extracted): void {
  const { paths, db } = library;
  const { key, sighting, problem } = solved;
  if (db.all('SELECT 1 FROM fixes WHERE key = ?', key).length > 0) return;

  const isRepeat = extracted.has(key);
  const findings = extracted.get(key) ?? solved.extract();
  const instincts: string[] = [];
  for (const { lesson, why } of findings) {
    const id = lesson && teach(library, lesson, sighting, { mayCreate: !why, isRepeat, key });
    if (!id) continue;
    instincts.push(id);
    if (solved.shown.includes(id)) tally(library, id, 'helped', key, sighting);
  }

  const report: FixReport = {
    failed: solved.failed,
    fixedBy: sighting.id,
    at: new Date(sighting.at).toISOString(),
    command: problem?.command ?? '',
    project: problem?.project,
    instincts,
  };
  if (instincts.length === 0) report.why = findings.find(({ why }) => why)?.why ?? 'rejected';
  if (!isRepeat) note(paths, { type: 'extraction', key, findings });
  db.run('INSERT INTO fixes VALUES (?, ?, ?)', key, sighting.at, JSON.stringify(report));
}

/** A failure came back. If the edit in between was one that we had shown, that instinct did harm. */
function blameFollowedInstinct(library: Library, { root, failure, snapshot }: Relapse): void {
  const { paths } = library;
  const from = loadChangedFiles(paths, failure.snapshot);
  const to = loadChangedFiles(paths, snapshot);
  if (!from || !to) return;
  const tried = lessonOfEdits(paths, failure.problem, changesBetween(root, from, to));
  if (typeof tried !== 'object') return;
  const followed = failure.shown.find((id) => keyOf(id) === keyOf(idOf(tried)));
  if (followed) tally(library, followed, 'harmed', failure.id);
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
  if (listFolder(library.rejected).some((name) => name.endsWith(`${keyOf(fresh.id)}.md`))) return undefined;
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
  return listFolder(join(folder, 'pruned')).some((name) => name.endsWith(`${keyOf(id)}.md`));
}
