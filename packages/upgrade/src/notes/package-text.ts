// The guides and the type declarations of a version of a package, by path.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readFileText } from '#disk';

const MOST_BYTES = 20 * 2 ** 20;

export type Texts = Map<string, string>;

export function readInstalled(root: string, isWanted: (path: string) => boolean): Texts {
  const files: Texts = new Map();
  let bytes = 0;
  const walk = (folder: string) => {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      const path = folder + entry.name;
      if (entry.isDirectory() && entry.name !== 'node_modules') walk(`${path}/`);
      if (!entry.isFile() || !isWanted(path) || bytes > MOST_BYTES) continue;
      const text = readFileText(join(root, path));
      bytes += text.length;
      files.set(path, text);
    }
  };
  walk('');
  return files;
}

export function isOfTypes(path: string): boolean {
  return (/\.d\.[cm]?ts$/.test(path) && !/(^|\/)ts\d\.\d\//.test(path)) || path === 'package.json';
}
