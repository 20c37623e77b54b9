import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isFile } from '#disk';

const LARGEST_READ = 2 ** 20;
const MOST_FILES = 500;
const JS_EXTENSIONS = ['ts', 'tsx', 'mts', 'cts', 'js', 'jsx', 'mjs', 'cjs', 'json'];
const JS_NAME =
  /\b(?:from|import|require(?:\.resolve)?|new URL)\s{0,9}\(?\s{0,9}(?:\/\*[^*\n]{0,99}\*\/\s{0,9})?['"`](\.\.?(?:\/[^'"`\n]*)?)['"`]/g;
const PYTHON_IMPORT =
  /(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import\b[ \t]*(\([^)]{0,9999}\)|(?:\\\r?\n|[^\n;#])*)/gm;

/** The files that these scripts import from beside them, at any depth. No script is run. */
export function importedBy(scripts: readonly string[]): string[] {
  const files = new Set(scripts.filter(isFile));
  // Python looks for a module beside the script that was started, whichever file imports it.
  const roots = [...new Set([...files].filter((file) => file.endsWith('.py')).map(dirname))];
  for (const file of files) {
    if (files.size > MOST_FILES || file.includes('node_modules') || statSync(file).size > LARGEST_READ)
      continue;
    for (const found of candidatesIn(file, roots).filter(isFile)) files.add(found);
  }
  return [...files];
}

function candidatesIn(file: string, pythonRoots: string[]): string[] {
  if (/\.[cm]?[jt]sx?$/.test(file)) return javascriptCandidates(file);
  return file.endsWith('.py') ? pythonCandidates(file, pythonRoots) : [];
}

function javascriptCandidates(file: string): string[] {
  return [...readFileSync(file, 'utf8').matchAll(JS_NAME)].flatMap(([, name = '']) => {
    const path = resolve(dirname(file), name);
    // TypeScript names a file as it will be called once it is compiled.
    const stem = path.replace(/\.[cm]?jsx?$/, '');
    return [path, ...JS_EXTENSIONS.flatMap((end) => [`${stem}.${end}`, `${path}/index.${end}`])];
  });
}

function pythonCandidates(file: string, roots: string[]): string[] {
  const text = readFileSync(file, 'utf8').replace(/^\ufeff|#.*/g, '');
  return [...text.matchAll(PYTHON_IMPORT)].flatMap(([, from = '', list = '']) => {
    const dots = from.length - from.replace(/^\.+/, '').length;
    const folders = dots > 0 ? [resolve(dirname(file), '../'.repeat(dots - 1))] : [dirname(file), ...roots];
    // What is imported from a package may be a module of its own.
    const names = list.split(',').map((one) => /[\w.]+/.exec(one)?.[0] ?? '');
    const modules = names.map((name) => `${from}.${name}`.split('.').filter(Boolean));
    return folders.flatMap((folder) => modules.flatMap((parts) => filesOfModule(folder, parts)));
  });
}

/** Importing a module runs each package above it too. */
function filesOfModule(folder: string, parts: string[]): string[] {
  const paths = parts.map((_, index) => resolve(folder, ...parts.slice(0, index + 1)));
  return [`${folder}/__init__.py`, ...paths.flatMap((path) => [`${path}.py`, `${path}/__init__.py`])];
}
