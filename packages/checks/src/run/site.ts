import { type GraphProject, lastProjectGraph, type WorkspacePaths } from '#disk';
import { skipsSyncCheck } from '../nx/sync';
import type { RunSite } from '../prepare/site';

/** Where the checks of a job run, and what their names refer to. */
export interface CheckSite extends RunSite {
  /** The user's tree, even where `workspace` is a copy. */
  place: WorkspacePaths;
  job: { project?: string; folder: string; targets?: string[]; base?: string };
  /** Tells a target that an edit has taken away from one that never was. */
  graphAtStart: { projects: readonly GraphProject[] };
}

/** What every Nx command that checks is given. */
export function flagsFor(site: CheckSite): string[] {
  return skipsSyncCheck(site, lastProjectGraph(site.workspace, site.context.env)) ? ['--skip-sync'] : [];
}
