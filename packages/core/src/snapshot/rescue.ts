import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { checkVersion, listFolder, readFileText, replaceFile, treeFolder } from '#disk';
import type { Change } from './folders';
import type { Tree } from './tree';

const VERSION = 1;

/**
 * What one restore took out of the tree, as the changes that bring it back. It is kept apart from its
 * run and outlives it, because some of it may be the user's typing.
 */
interface Rescue {
  id: string;
  at: number;
  changes: Change[];
}

export function saveRescue(tree: Tree, runId: string, changes: Change[]): string {
  const id = `${runId}-rescue-${(numberOf(rescuesOf(tree, runId).at(-1)) ?? 0) + 1}`;
  replaceFile(rescueFile(tree, id), JSON.stringify({ version: VERSION, id, at: Date.now(), changes }));
  return id;
}

/** The ids of a tree's rescues, or of one run's, oldest first. */
export function rescuesOf(tree: Tree, runId?: string): string[] {
  return listFolder(rescueFolder(tree))
    .filter((name) => name.endsWith('.json') && (!runId || name.startsWith(`${runId}-rescue-`)))
    .map((name) => name.slice(0, -'.json'.length))
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
}

export function readRescue(tree: Tree, id: string): Rescue {
  const { version, ...rescue } = JSON.parse(readFileText(rescueFile(tree, id))) as Rescue & {
    version: number;
  };
  checkVersion(version, VERSION, `Rescue ${id}`);
  return rescue;
}

export function dropRescue(tree: Tree, id: string): void {
  rmSync(rescueFile(tree, id), { force: true });
}

function numberOf(id: string | undefined): number | undefined {
  return id ? Number(id.slice(id.lastIndexOf('-') + 1)) : undefined;
}

function rescueFolder(tree: Tree): string {
  return join(treeFolder(tree.stateDir, tree.origin), 'rescues');
}

function rescueFile(tree: Tree, id: string): string {
  return join(rescueFolder(tree), `${id}.json`);
}

export function describeTakenBack(paths: readonly string[], rescue: string): string {
  return `An undone try took back the changes to ${paths.join(', ')}. If you saved any of that, get it back: knack apply ${rescue} --into <folder>`;
}
