import type * as TypeScript from 'typescript';
import type { Entries } from '../files/disk';
import type { Probes } from '../files/probes';
import type { FileView } from '../files/view';

type Globs = readonly string[] | undefined;

/** `matchFiles` is what `ts.sys.readDirectory` is made of. It is not declared, and is the only way to match a stand-in. */
export type ServiceApi = typeof TypeScript & {
  matchFiles(
    folder: string,
    extensions: Globs,
    excludes: Globs,
    includes: Globs,
    isCaseSensitive: boolean,
    cwd: string,
    depth: number | undefined,
    listFolder: (folder: string) => Entries,
    findRealPath: (path: string) => string,
  ): string[];
};

/** The file system for TypeScript 5 and 6. All that is asked of it goes into `probes`. */
export function createFileHost(ts: ServiceApi, files: FileView, probes: Probes, cwd: string) {
  const findRealPath = (path: string) => files.findRealPath(path);
  const listFolder = (folder: string) => files.listFolder(folder);
  const { useCaseSensitiveFileNames: isCaseSensitive } = ts.sys;
  const matchFiles = (
    folder: string,
    extensions?: Globs,
    excludes?: Globs,
    includes?: Globs,
    depth?: number,
  ) =>
    ts.matchFiles(
      folder,
      extensions,
      excludes,
      includes,
      isCaseSensitive,
      cwd,
      depth,
      listFolder,
      findRealPath,
    );
  return {
    getCurrentDirectory: () => cwd,
    readFile: probes.watch('text', (path: string) => files.readFile(path)),
    fileExists: probes.watch('file', (path: string) => files.isFile(path)),
    directoryExists: probes.watch('folder', (path: string) => files.isFolder(path)),
    getDirectories: probes.watch('folders', (path: string) => listFolder(path).directories),
    realpath: probes.watch('link', findRealPath),
    readDirectory: probes.watch('glob', matchFiles),
  };
}
