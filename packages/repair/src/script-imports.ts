import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isFile } from '#disk';

const LARGEST_READ = 2 ** 20;
const MOST_FILES = 500;
const JS_ENDINGS = ['', '.ts', '.js', '.mjs', '.cjs', '.json', '/index.ts', '/index.js'];

/** How the scripts of each language name the files beside them, and the paths that such a name may stand for. */
const LANGUAGES = [
  {
    file: /\.[cm]?[jt]sx?$/,
    imports: /\b(?:from|import|require)\s{0,9}\(?\s{0,9}['"](\.\.?\/[^'"\n]+)['"]/g,
    paths: (name: string) => [...JS_ENDINGS.map((end) => name + end), name.replace(/js$/, 'ts')],
  },
  {
    file: /\.py$/,
    imports: /^[ \t]*(?:from|import) \.?([\w.]+)/gm,
    paths: (name: string) => ['.py', '/__init__.py'].map((end) => name.replaceAll('.', '/') + end),
  },
];

/** The files that these scripts import by a relative name, at any depth. No script is run. */
export function importedBy(scripts: readonly string[]): string[] {
  const files = new Set(scripts.filter(isFile));
  for (const file of files) {
    const language = LANGUAGES.find((one) => one.file.test(file));
    if (!language || files.size > MOST_FILES || file.includes('node_modules')) continue;
    if (statSync(file).size > LARGEST_READ) continue;
    for (const [, name = ''] of readFileSync(file, 'utf8').matchAll(language.imports)) {
      const found = language
        .paths(name)
        .map((path) => resolve(dirname(file), path))
        .find(isFile);
      if (found) files.add(found);
    }
  }
  return [...files];
}
