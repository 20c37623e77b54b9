// Questions to the project graph.
import type { NxTask } from '#diagnose';
import { type GraphProject, isWithin, reachableFrom, type Target } from '#disk';

export type Graph = readonly GraphProject[];

/** The innermost project that holds a path of the workspace. */
export function ownerOf(graph: Graph, path: string): GraphProject | undefined {
  const holders = graph.filter(({ folder }) => isWithin(folder, path));
  return holders.sort((a, b) => b.folder.length - a.folder.length)[0];
}

export function findProject(graph: Graph, name: string | undefined): GraphProject | undefined {
  return graph.find((project) => project.name === name);
}

export function findTarget(
  graph: Graph,
  { project, target }: { project?: string; target: string },
): Target | undefined {
  const targets = findProject(graph, project)?.targets ?? {};
  return Object.hasOwn(targets, target) ? targets[target] : undefined;
}

/** The projects that one depends on, at any depth. */
export function dependenciesOf(graph: Graph, name: string): GraphProject[] {
  const byName = new Map(graph.map((project) => [project.name, project]));
  const reached = reachableFrom(name, (one) => byName.get(one)?.needs ?? []);
  return [...reached].flatMap((one) => byName.get(one) ?? []);
}

/** The tasks that one waits for by `dependsOn`, at any depth. Where Nx's rules are finer, this gives too many. */
export function tasksBefore(graph: Graph, task: NxTask): NxTask[] {
  const reached = new Map([[idOf(task), task]]);
  for (const { project: name, target } of reached.values()) {
    const project = graph.find((one) => one.name === name);
    for (const need of project?.targets[target]?.dependsOn ?? []) {
      for (const found of project ? tasksNamedBy(need, project, graph) : []) reached.set(idOf(found), found);
    }
  }
  return [...reached.values()].slice(1);
}

export function idOf({ project, target }: NxTask): string {
  return `${project}:${target}`;
}

function tasksNamedBy(need: unknown, own: GraphProject, graph: Graph): NxTask[] {
  const spelled = typeof need === 'string' ? spellOut(need, own, graph) : need;
  const { target = '', dependencies, projects = 'self' } = spelled as Need;
  const named = graph.filter(({ name }) => [projects].flat().includes(name));
  let holders = named.length > 0 ? named : graph;
  if (dependencies || projects === 'dependencies') holders = dependenciesOf(graph, own.name);
  else if (projects === 'self') holders = [own];

  const [start = '', afterStar] = target.split('*');
  const matches = (name: string) => (afterStar === undefined ? name === target : name.startsWith(start));
  return holders.flatMap(({ name, targets }) =>
    Object.keys(targets)
      .filter(matches)
      .map((found) => ({ project: name, target: found })),
  );
}

interface Need {
  target?: string;
  dependencies?: boolean;
  projects?: string | string[];
}

function spellOut(need: string, own: GraphProject, graph: Graph): Need {
  if (need.startsWith('^')) return { target: need.slice(1), dependencies: true };
  const other = Object.hasOwn(own.targets, need)
    ? undefined
    : graph.find(({ name }) => need.startsWith(`${name}:`));
  return other ? { target: need.slice(other.name.length + 1), projects: [other.name] } : { target: need };
}

/** The project that a job's targets belong to. Under `knack run` that is the one which holds its folder. */
export function projectOf(job: { project?: string; folder: string }, graph: Graph): string | undefined {
  return job.project ?? ownerOf(graph, job.folder)?.name;
}
