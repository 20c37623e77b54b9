// Downloads a published package, and reads the files that a family may use.
import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { quietly } from '../../scratch.mjs';

const MOST_CHARACTERS = 30_000;
const SOURCE_PATH = /(?<!\.d|\.min)\.[jt]s$/;
const VENDORED_PATH = /\.js\/|node_modules/;
const DIRECTIVE_OR_CARRIAGE_RETURN = /eslint[- ]|\r/;

export function downloadSources(specifier, sourceFolder, cache) {
  const name = specifier.replace(/\W/g, '-');
  mkdirSync(join(cache, name), { recursive: true });
  const tarball = quietly(cache, process.env, 'npm', 'pack', '--silent', specifier).trim();
  quietly(cache, process.env, 'tar', 'xzf', tarball, '-C', name, '--strip-components=1');

  const folder = join(cache, name, sourceFolder);
  return readdirSync(folder, { recursive: true })
    .filter(
      (path) => SOURCE_PATH.test(path) && !VENDORED_PATH.test(path) && statSync(join(folder, path)).isFile(),
    )
    .map((path) => ({ path: `src/${name}/${path}`, before: readFileSync(join(folder, path), 'utf8') }))
    .filter(({ before }) => before.length <= MOST_CHARACTERS && !DIRECTIVE_OR_CARRIAGE_RETURN.test(before));
}
