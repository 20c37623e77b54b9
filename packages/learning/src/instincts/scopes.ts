import { join, resolve } from 'node:path';
import { data, list, text } from '../clients/payload';
import type { Home } from '../observe/home';
import { manifestAt, projectAt } from '../pair/problem';
import type { Known } from './library';
import { claimOf, contradict } from './similarity';

const WIDTH = { project: 0, workspace: 1, global: 2 };

/** The Nx project that a folder is in. The workspace's root stands for all of them. */
export function projectOf({ root, workspace }: Home, folder: string): string | undefined {
  const name = projectAt(root, resolve(root, folder));
  return name === projectAt(root, workspace) ? undefined : name;
}

/**
 * The instincts that hold in a project, or anywhere if none is given. Where two have one id or contradict each
 * other, the narrower wins.
 */
export function inForce(home: Home, known: readonly Known[], project?: string): Known[] {
  let kin: Set<string> | undefined;
  const reaches = ({ scope, fields }: Known) =>
    !project || scope !== 'project' || (kin ??= kinOf(home, project)).has(fields.project ?? '');
  const claims = known.filter(reaches).map((one) => ({ one, claim: claimOf(one) }));
  // Outside any project, what holds in one of them overrules nothing.
  const rulers = claims.filter(({ one }) => one.status === 'active' && (project || one.scope !== 'project'));
  const widthOf = ({ scope, fields }: Known) =>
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
function kinOf({ workspace }: Home, project: string): Set<string> {
  const folder = resolve(workspace, process.env.NX_WORKSPACE_DATA_DIRECTORY ?? join('.nx', 'workspace-data'));
  const graph = manifestAt(folder, 'project-graph.json');
  const [nodes, edges] = [data(graph.nodes), data(graph.dependencies)];
  const kin = new Set([project]);
  for (const name of kin) for (const { target } of list(edges[name])) kin.add(text(target) ?? name);
  // Nx itself gives every package a tag such as "npm:private".
  const tagsOf = (name: string) =>
    [data(data(nodes[name]).data).tags].flat().filter((tag) => text(tag)?.startsWith('npm:') === false);
  const own = tagsOf(project);
  for (const name of Object.keys(nodes)) if (tagsOf(name).some((tag) => own.includes(tag))) kin.add(name);
  return kin;
}
