import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

export interface GraphProject {
  name: string;
  /** From the workspace's root, which itself is ''. */
  folder: string;
  tags: string[];
  needs: string[];
}

interface StoredGraph {
  nodes?: Record<string, { data?: { root?: string; tags?: string[] } }>;
  dependencies?: Record<string, { target: string }[]>;
}

/** The projects as Nx last worked them out. Without Nx, or before its first command, there are none. */
export function lastProjectGraph(workspace: string): GraphProject[] {
  const file = resolve(
    workspace,
    process.env.NX_WORKSPACE_DATA_DIRECTORY ?? '.nx/workspace-data',
    'project-graph.json',
  );
  let graph: StoredGraph;
  try {
    graph = JSON.parse(readFileSync(file, 'utf8')) as StoredGraph;
  } catch {
    return [];
  }
  return Object.entries(graph.nodes ?? {}).map(([name, { data }]) => ({
    name,
    folder: data?.root?.replace(/^\.$/, '') ?? '',
    tags: data?.tags ?? [],
    needs: graph.dependencies?.[name]?.map(({ target }) => target) ?? [],
  }));
}
