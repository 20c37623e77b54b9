// The edits that follow from others: a lockfile from its manifests, and what `nx sync` writes.
import { installEdits, installerFor, InstallError, isLockfile, type RunSite, syncTree } from '#checks';
import type { Config } from '#config';
import { type Edits, type EngineContext, Scope } from '#core';
import { ancestorsOf, type WorkspacePaths } from '#disk';
import type { ApplyOrigin } from '#work';
import { outermostSite, type PreparedJob, runsChecks } from '#workflow';

/** Takes out those that are better made again: another machine's, and those that another project has made too. */
export function splitDerived(all: Edits, origin: ApplyOrigin, prepared: PreparedJob | undefined) {
  const writes = prepared && new Scope(prepared.writes);
  const shared = Object.keys(origin.overlaps ?? {}).filter((path) => writes?.contains(path) === false);
  const files = new Set(
    all.changes.flatMap(({ path, before, after }) => ((before ?? after)?.type === 'folder' ? [] : path)),
  );
  const derived = [...(origin.derived ?? []), ...shared].filter((path) => files.has(path));
  if (derived.length === 0) return { edits: all, derived };

  // A folder that was made or removed for their sake goes with them.
  const needed = new Set([...files].filter((path) => !derived.includes(path)).flatMap(ancestorsOf));
  const dropped = new Set([
    ...derived,
    ...derived.flatMap(ancestorsOf).filter((folder) => !needed.has(folder)),
  ]);
  return { edits: { ...all, changes: all.changes.filter(({ path }) => !dropped.has(path)) }, derived };
}

/** Installs what the applied edits ask for, and syncs if a sync's edits were taken out. */
export async function deriveAgain(
  derived: string[],
  { place, origin, prepared }: { place: WorkspacePaths; origin: ApplyOrigin; prepared?: PreparedJob },
  config: Config,
  context: EngineContext,
): Promise<void> {
  const { tree } = context;
  if (!tree) throw new Error('Edits are applied with snapshots.');
  const site: RunSite = prepared
    ? outermostSite(prepared, context)
    : { workspace: place.workspace, tree, ...installerFor(config, context, { foreign: origin.foreign }) };
  const isChecked = prepared !== undefined && runsChecks(prepared.definition);
  try {
    await installEdits(site, { lockedOnly: !isChecked && !derived.some(isLockfile) });
  } catch (error) {
    // Bringing back a rescue or an attempt must not hang on a registry.
    if (prepared || !(error instanceof InstallError)) throw error;
    context.logger.warn(error.message);
  }
  if (!derived.every(isLockfile)) await syncTree(site);
}
