import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readFileText } from '#disk';

let known: string | undefined;

/** The folder of nx-knack, which is at a different depth from the source and from the build. */
export function packageRoot(): string {
  let folder = __dirname;
  while (!existsSync(join(folder, 'package.json'))) folder = join(folder, '..');
  return folder;
}

export function version(): string {
  return (known ??= (JSON.parse(readFileText(join(packageRoot(), 'package.json'))) as { version: string })
    .version);
}
