// What this package needs from whoever calls it. Paths start at the workspace's root, and have forward slashes.
import { ancestorsOf } from '#disk';
import type { Types } from '#types';

export interface ChangedFile {
  path: string;
  /** A side on which there is no such file is absent. */
  before?: string;
  after?: string;
  /** Of a file of an installed package: that package, and whether the entries in use do not lead to the file. */
  installed?: { name: string; folder: string; isElsewhere?: boolean };
}

export interface Workspace {
  /** Absolute, and through no link. */
  root: string;
  /** The code and the JSON files that differ from the base. */
  changed: ReadonlyMap<string, ChangedFile>;
  /** The files that there are now, but for those that git ignores. */
  paths: ReadonlySet<string>;
  read(path: string): string | undefined;
  /** The files that now have any of these texts. */
  search(texts: readonly string[]): string[];
  /** False if a file's project is known not to depend on that of a library's file. */
  mayUse(path: string, libraryPath: string): boolean;
  mayWrite(path: string): boolean;
  isGenerated(path: string): boolean;
  /** Of the branch's commits that touch a file. */
  listSubjects(path: string): string[];
  /**
   * A file's texts at the earlier bases, if any have been compared too. Their calls have been seen to. With no path,
   * those of all files that have changed since.
   */
  readEarlier?(path?: string): string[];
  /** A changed file's text where the branch began, if the base is a later commit. */
  readAtStart?(path: string): string | undefined;
  /** The calls that have followed a change since any base, by path and text. Each comparison adds those that it finds. */
  updatedCalls?: Set<string>;
  /** The calls that have been added since this base will be compared from their own commits. */
  hasLaterBase?: boolean;
  types: Pick<Types, 'resolveNames' | 'listFileErrors'>;
}

export type Side = 'before' | 'after';

export function readSide(path: string, side: Side, workspace: Workspace): string | undefined {
  const changed = workspace.changed.get(path);
  return changed ? changed[side] : workspace.read(path);
}

export function existsOn(side: Side, path: string, { changed, paths }: Workspace): boolean {
  return changed.has(path) ? changed.get(path)?.[side] !== undefined : paths.has(path);
}

/** The folder of the project or the installed package that holds a file. */
export function findProjectFolder(path: string, { changed, paths }: Workspace): string {
  const installed = changed.get(path)?.installed;
  if (installed) return installed.folder;
  const isProject = (folder: string) =>
    [`${folder}/package.json`, `${folder}/project.json`].some((file) => paths.has(file) || changed.has(file));
  return ancestorsOf(path).find(isProject) ?? '';
}
