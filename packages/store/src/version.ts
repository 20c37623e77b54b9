import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

let known: string | undefined;

/** The version of nx-knack. Its package.json is at a different depth in the source and in the build. */
export function version(): string {
  for (let folder = __dirname; known === undefined; folder = join(folder, '..')) {
    const manifest = join(folder, 'package.json');
    if (existsSync(manifest))
      known = (JSON.parse(readFileSync(manifest, 'utf8')) as { version?: string }).version;
  }
  return known;
}
