// The items of a `foreach`.
import { posix } from 'node:path';
import { changedFrom, defaultBaseOf, refuseBase } from '#checks';
import { Scope, toPatterns } from '#core';
import { treePath, tryParseJson } from '#disk';
import { asText, renderData, renderText } from '../expression/evaluate';
import type { Step } from '../kinds/kind';
import { type Foreach, MAX_ITEMS } from '../file/foreach';

export interface Item {
  value: string;
  /** From 1. */
  number: number;
  /** For a file: its path in the tree. */
  file?: string;
}

export function listItems(foreach: Foreach, step: Step): Item[] {
  const found = foreach.items === undefined ? listFiles(foreach, step) : readList(foreach.items, step);
  if (found.length > MAX_ITEMS) {
    const [given, most] = [found.length, MAX_ITEMS].map((number) => number.toLocaleString('en-US'));
    throw { message: `"foreach" has ${given} items, and may have ${most}. Split the list` };
  }
  return found.map((item, index) => ({ ...item, number: index + 1 }));
}

/** The project's root, as a path of the tree. */
export function folderOf({ tree, workspace, job }: Step): string {
  return posix.join(treePath(tree.root, workspace) ?? '', job.folder).replace(/^\.$/, '');
}

function readList(given: NonNullable<Foreach['items']>, { lookup }: Step): Pick<Item, 'value'>[] {
  const rendered = renderData(given, lookup);
  const values = Array.isArray(rendered) ? rendered : splitList(asText(rendered));
  return [...new Set(values.map(asText))].map((value) => ({ value }));
}

function splitList(given: string): unknown[] {
  const text = given.trim();
  const parsed = tryParseJson(text);
  if (Array.isArray(parsed)) return parsed;
  return text.split(/\r?\n/).flatMap((line) => line.trim() || []);
}

function listFiles({ files, changed }: Foreach, step: Step): Omit<Item, 'number'>[] {
  const { tree, lookup } = step;
  const folder = folderOf(step);
  const globs = (files ?? changed ?? []).map((glob) => renderText(glob, lookup));
  const scope = new Scope(toPatterns(folder, globs));
  const ofBranch = changed && listChanged(step);
  const paths = tree
    .listFiles(tree.takeSnapshot())
    .filter((path) => scope.contains(path) && (ofBranch?.has(path) ?? true));
  // A name that starts with a dash would be an option to the command that gets it.
  const valueOf = (path: string) => posix.relative(`/${folder}`, `/${path}`).replace(/^-/, './-');
  return paths.sort().map((file) => ({ value: valueOf(file), file }));
}

function listChanged({ job, workspace, tree }: Step): Set<string> {
  if (job.base === undefined) refuseBase(workspace, defaultBaseOf(workspace));
  const top = treePath(tree.root, workspace) ?? '';
  return new Set(changedFrom(workspace, job.base).paths.map((path) => posix.join(top, path)));
}
