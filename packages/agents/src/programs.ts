import { delimiter, resolve } from 'node:path';
import which from 'which';
import type { Environment } from '#core';

/** Where a program is, by its path from `cwd` or its name on the PATH. It is not started. */
export function findProgram(name: string, env: Readonly<Environment>, cwd = '.'): string | undefined {
  if (/[/\\]/.test(name)) return which.sync(resolve(cwd, name), { nothrow: true }) ?? undefined;
  const given = Object.entries(env).find(([key]) => key.toUpperCase() === 'PATH')?.[1] ?? '';
  const path = given
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => resolve(cwd, folder))
    .join(delimiter);
  // An empty PATH would stand for this process's own folder.
  return (path && which.sync(name, { path, nothrow: true })) || undefined;
}
