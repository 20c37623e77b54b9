import { resolve } from 'node:path';
import { lastProjectGraph } from '#disk';
import { projectAt } from '../pair/problem';
import type { LearningPaths } from '../record/paths';
import type { StoredInstinct } from './library';
import { claimOf, contradict } from './similarity';

const WIDTH = { project: 0, workspace: 1, global: 2 };

/** The Nx project that a folder is in. The workspace's root stands for all of them. */
export function projectOf({ root, workspace }: LearningPaths, folder: string): string | undefined {
  const name = projectAt(root, resolve(root, folder));
  return name === projectAt(root, workspace) ? undefined : name;
}

/**
 * The instincts that hold in a project, or anywhere if none is given. Where two have one id or contradict each
 * other, the narrower wins.
 */
export function inForce(
  paths: LearningPaths,
  known: readonly StoredInstinct[],
  project?: string,
): StoredInstinct[] {
  let kin: Set<string> | undefined;
  const reaches = ({ scope, fields }: StoredInstinct) =>
    !project || scope !== 'project' || (kin ??= kinOf(paths, project)).has(fields.project ?? '');
  const claims = known.filter(reaches).map((one) => ({ one, claim: claimOf(one) }));
  // Outside any project, what holds in one of them overrules nothing.
  const rulers = claims.filter(({ one }) => one.status === 'active' && (project || one.scope !== 'project'));
  const widthOf = ({ scope, fields }: StoredInstinct) =>
    scope === 'project' && fields.project === project ? -1 : WIDTH[scope];
  return claims
    .filter(
      ({ one, claim }) =>
        !rulers.some(
          (other) =>
            widthOf(other.one) < widthOf(one) && (other.one.id === one.id || contradict(other.claim, claim)),
        ),
    )
    .map(({ one }) => one);
}

/** A project, all that it depends on, and those that share a tag with it, by the graph that Nx last worked out. */
function kinOf({ workspace }: LearningPaths, project: string): Set<string> {
  const projects = new Map(lastProjectGraph(workspace).map((one) => [one.name, one]));
  const kin = new Set([project]);
  for (const name of kin) for (const need of projects.get(name)?.needs ?? []) kin.add(need);
  // Nx itself gives every package a tag such as "npm:private".
  const own = projects.get(project)?.tags.filter((tag) => !tag.startsWith('npm:')) ?? [];
  for (const { name, tags } of projects.values()) if (tags.some((tag) => own.includes(tag))) kin.add(name);
  return kin;
}
