import { dirname, join } from 'node:path';
import { listFoldersAbove } from '../files/folders-above';
import type { FileView } from '../files/view';
import type { ProgramScope } from '../questions';
import type { Compiler } from './compiler';

const CONFIG_NAME = /^(tsconfig.*|jsconfig)\.json$/;

/** The nearest tsconfig that lists a file. Failing that, one of the nearest folder whose program imports the file. */
export function findConfig(path: string, compiler: Compiler, files: FileView, scope: ProgramScope): string {
  const tried = new Set<string>();
  for (const folder of listFoldersAbove(path)) {
    const waiting = listConfigs(folder, files);
    for (let config = waiting.shift(); config !== undefined; config = waiting.shift()) {
      const parsed = tried.has(config) ? undefined : compiler.readConfig(config);
      tried.add(config);
      if (parsed?.files.has(path)) return config;
      if (parsed) waiting.unshift(...parsed.references);
    }
  }

  const [nearest] = tried;
  const neighbours = [...tried].filter((config) => nearest && dirname(config) === dirname(nearest));
  const importer = neighbours.find(
    (config) =>
      compiler.readConfig(config)?.files.size && compiler.openProgram(config, scope).getSourceFile(path),
  );
  if (!importer) throw new Error('no tsconfig has this file');
  return importer;
}

/** `tsconfig.json` comes first. A base is only there to be extended, and would list every file. */
function listConfigs(folder: string, files: FileView): string[] {
  const names = files.listFolder(folder).files;
  const configs = names.filter((name) => CONFIG_NAME.test(name) && name !== 'tsconfig.base.json');
  const isDefault = (name: string) => Number(name === 'tsconfig.json');
  return configs.sort((left, right) => isDefault(right) - isDefault(left)).map((name) => join(folder, name));
}
