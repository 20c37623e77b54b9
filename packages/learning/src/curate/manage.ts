import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, suggest } from '#config';
import { readSaved, type WorkspacePaths } from '#disk';
import type { FixReport } from '../instincts/store-lessons';
import { DAY_MS, latestIn } from '../instincts/confidence';
import { renderInstinct } from '../instincts/file';
import { type Library, load, type StoredInstinct } from '../instincts/library';
import { withLibrary } from '../instincts/open';
import { setAside } from '../instincts/unlearn';
import { replayEvents } from '../pair/past';
import { replace } from '../record/files';
import { drainSpool } from '../record/log';
import { learningPathsOf } from '../record/paths';
import { register } from '../record/workspaces';

/** An `unlisted` place is a scratch one, and does not join the user's workspaces. */
export function opened<T>(place: WorkspacePaths, use: (library: Library) => T, { unlisted = false } = {}): T {
  const paths = learningPathsOf(place);
  if (!unlisted) register(place);
  drainSpool(paths, (waiting) => replayEvents(paths, waiting));
  return withLibrary(paths, {}, use);
}

export function listFixes(place: WorkspacePaths): FixReport[] {
  const rows = opened(place, ({ db }) =>
    db.all<{ json: string }>('SELECT json FROM fixes ORDER BY at, rowid'),
  );
  return rows.map(({ json }) => JSON.parse(json) as FixReport);
}

export function listInstincts(
  place: WorkspacePaths,
  options?: { unlisted: boolean },
): { instincts: StoredInstinct[]; faults: string[] } {
  return opened(place, (library) => ({ instincts: library.find(), faults: library.faults() }), options);
}

/** By its id, or by a start or an end that only one has. */
export function findInstinct(place: WorkspacePaths, id: string): StoredInstinct {
  const { instincts } = listInstincts(place);
  const near = instincts.filter((one) => id && (one.id.startsWith(id) || one.id.endsWith(id)));
  const found = near.find((one) => one.id === id) ?? (near.length === 1 ? near[0] : undefined);
  if (found) return found;
  if (near.length > 1) throw new InputError(`"${id}" fits ${near.length} instincts. Give more of the id.`);
  throw new InputError(
    `There is no instinct "${id}".${
      suggest(
        id,
        instincts.map((one) => one.id),
      ) || ' None has been learned yet.'
    }`,
  );
}

/** Moves an instinct into the team's folder, and gives its new path. */
export function approveInstinct(
  place: WorkspacePaths,
  { id, file, approved, scope }: StoredInstinct,
): string {
  const target = join(place.workspace, '.knack/instincts', `${id}.md`);
  const { instinct } = load(file);
  if (approved || !instinct) return file;
  if (existsSync(target))
    throw new InputError(`${target} exists already, and is not this instinct. Move it away first.`);
  mkdirSync(join(target, '..'), { recursive: true });
  writeFileSync(target, renderInstinct(instinct));
  if (scope !== 'global') rmSync(file);
  return target;
}

/** Sets an instinct aside for good in this workspace: it is not learned again. Gives where it is kept. */
export function rejectInstinct(place: WorkspacePaths, { id, file, scope }: StoredInstinct): string {
  const paths = learningPathsOf(place);
  const target = join(paths.folder, 'rejected', `${id}.md`);
  replace(paths, target, readSaved(file) ?? '');
  if (scope !== 'global') rmSync(file, { force: true });
  rmSync(join(paths.folder, 'instincts', `${id}.md`), { force: true });
  return target;
}

/** Takes out the local instincts that are of no more use. The team's and the global ones are for people to remove. */
export function pruneInstincts(place: WorkspacePaths, { maxAge = 30, dryRun = false }) {
  const paths = learningPathsOf(place);
  return listInstincts(place).instincts.flatMap((one) => {
    const { id, approved, scope, status, confidence, lastSeen, fields } = one;
    const vouched = Math.max(lastSeen, latestIn(fields.imported));
    const isFaded = confidence < 0.3 && vouched > 0 && Date.now() - vouched > maxAge * DAY_MS;
    if (approved || scope === 'global' || (status === 'active' && !isFaded)) return [];
    const why = status === 'active' ? `faded, and not seen for ${maxAge} days` : status;
    return { id, why, file: dryRun ? one.file : setAside(paths, one, 'pruned') };
  });
}
