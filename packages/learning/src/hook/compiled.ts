import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listFolder } from '#disk';
import { replace } from '../record/files';
import type { LearningPaths } from '../record/paths';

/** Loads a bundle with V8's compiled form of it, which is kept from the first process that ran it for this purpose. */
export function loadCompiled(
  paths: LearningPaths,
  file: string,
  purpose: string,
  load: (name: string) => unknown = require,
): unknown {
  const { Script } = process.getBuiltinModule('node:vm');
  const { size, ctimeMs } = statSync(file);
  const folder = join(paths.folder, 'compiled');
  const cache = join(folder, `${purpose}-${process.version}-${process.arch}-${size}-${ctimeMs}`);
  const cachedData = readCache(cache);
  const script = new Script(
    `(function (module, exports, require, __dirname) {${readFileSync(file, 'utf8')}\n})`,
    { filename: file, cachedData },
  );
  const module = { exports: {} };
  const run = script.runInThisContext() as (...args: unknown[]) => void;
  run(module, module.exports, load, dirname(file));
  if (cachedData && !script.cachedDataRejected) return module.exports;
  // By then the functions that were needed are compiled too.
  process.once('exit', () => {
    try {
      for (const name of listFolder(folder).filter((one) => one.startsWith(purpose) && !one.endsWith('.tmp')))
        rmSync(join(folder, name), { force: true });
      replace(paths, cache, script.createCachedData());
    } catch {
      // It is only a saving.
    }
  });
  return module.exports;
}

/** Another hook may be replacing it. An event is never lost for want of a saving. */
function readCache(file: string): Buffer | undefined {
  try {
    return existsSync(file) ? readFileSync(file) : undefined;
  } catch {
    return undefined;
  }
}
