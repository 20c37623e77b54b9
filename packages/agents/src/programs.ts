import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import type { Environment } from '#core';

const EXTENSIONS = process.platform === 'win32' ? ['', '.exe', '.cmd'] : [''];

/** Where a program is, by its path from `cwd` or its name on the PATH. It is not started. */
export function findProgram(name: string, env: Readonly<Environment>, cwd = '.'): string | undefined {
  const path = Object.entries(env).find(([key]) => key.toUpperCase() === 'PATH')?.[1] ?? '';
  const folders = /[/\\]/.test(name) ? ['.'] : path.split(delimiter).filter(Boolean);
  return folders
    .flatMap((folder) => EXTENSIONS.map((extension) => resolve(cwd, folder, name + extension)))
    .find(isProgram);
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
