import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { readFileText } from './text';

/** An entry of a target's `inputs`. */
export type Input = string | object;

/** As much of an Nx target as we read. */
export interface Target {
  executor?: string;
  command?: string;
  options?: Record<string, unknown>;
  configurations?: Record<string, Record<string, unknown>>;
  defaultConfiguration?: string;
  cache?: boolean;
  continuous?: boolean;
  inputs?: readonly Input[];
  outputs?: readonly string[];
  dependsOn?: readonly unknown[];
  syncGenerators?: readonly string[];
}

export interface GraphProject {
  name: string;
  /** From the workspace's root, which itself is ''. */
  folder: string;
  tags: string[];
  /** Projects and npm packages. */
  needs: string[];
  targets: Record<string, Target>;
}

interface StoredGraph {
  nodes?: Record<string, { data?: { root?: string; tags?: string[]; targets?: Record<string, Target> } }>;
  dependencies?: Record<string, { target: string }[]>;
}

/** The file has megabytes, and a run over many projects asks for each of them. */
let last: { stamp: string; projects: readonly GraphProject[] } | undefined;

/** The projects as Nx last worked them out. Without Nx, or before its first command, there are none. */
export function lastProjectGraph(
  workspace: string,
  env: Readonly<Record<string, string | undefined>> = process.env,
): readonly GraphProject[] {
  const file = resolve(
    workspace,
    env.NX_WORKSPACE_DATA_DIRECTORY ?? '.nx/workspace-data',
    'project-graph.json',
  );
  try {
    const { ctimeMs, size } = statSync(file);
    const stamp = `${file} ${ctimeMs} ${size}`;
    if (last?.stamp !== stamp)
      last = { stamp, projects: projectsIn(JSON.parse(readFileText(file)) as StoredGraph) };
    return last.projects;
  } catch {
    return [];
  }
}

function projectsIn({ nodes = {}, dependencies = {} }: StoredGraph): GraphProject[] {
  return Object.entries(nodes).map(([name, { data }]) => ({
    name,
    folder: data?.root?.replace(/^\.$/, '') ?? '',
    tags: data?.tags ?? [],
    needs: dependencies[name]?.map(({ target }) => target) ?? [],
    targets: data?.targets ?? {},
  }));
}
