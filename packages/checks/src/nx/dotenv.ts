// Nx hashes each task with its own `.env` files, and loads them for it, but not when it runs tasks as a batch.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type * as Dotenv from 'dotenv';
import type * as Expansion from 'dotenv-expand';

/** Names the variables that an outer run took from such files and handed to this one. */
export const INHERITED_DOTENV = 'KNACK_DOTENV';

const AT_ROOT = ['.env', '.local.env', '.env.local'];

interface DotenvTask {
  /** From the workspace's root. */
  folder: string;
  target: string;
  configuration?: string;
}

/** The variables that a task has from `.env` files. One that is set in the environment wins over them all. */
export function dotenvOf(workspace: string, task: DotenvTask, env = process.env): Record<string, string> {
  const inherited = (env[INHERITED_DOTENV] ?? '').split(',').filter((name) => env[name] !== undefined);
  const values = Object.fromEntries(inherited.map((name) => [name, env[name] as string]));
  const existing = (files: string[]) =>
    files
      .map((file) => join(workspace, file))
      .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
  const files = existing(filesOf(task));
  if (files.length === 0 || env.NX_LOAD_DOT_ENV_FILES === 'false') return values;

  // Nx has loaded the root's files for itself. They must not win over the project's.
  const outside = { ...env } as Record<string, string>;
  for (const file of existing(AT_ROOT)) {
    for (const [name, value] of Object.entries(load([file], {})))
      if (outside[name] === value) delete outside[name];
  }
  const loaded = load(files, { ...outside });
  for (const [name, value] of Object.entries(load(files, {}))) {
    // With no batch, Nx has loaded these files already.
    if (outside[name] === undefined || outside[name] === value) values[name] = loaded[name] ?? value;
  }
  return values;
}

/** In Nx's order: the first that sets a variable wins. */
function filesOf({ folder, target, configuration }: DotenvTask): string[] {
  const ids = configuration ? [`${target}.${configuration}`, configuration, target] : [target];
  const names = [
    ...ids.flatMap((id) => [`.env.${id}.local`, `.env.${id}`, `.${id}.local.env`, `.${id}.env`]),
    ...AT_ROOT.toReversed(),
  ];
  return [...names.map((name) => join(folder, name)), ...names];
}

function load(path: string[], processEnv: Record<string, string>): Record<string, string> {
  /* eslint-disable @typescript-eslint/no-require-imports -- Nx's hooks load this package, and most tasks have no such file */
  const { config } = require('dotenv') as typeof Dotenv;
  const { expand } = require('dotenv-expand') as typeof Expansion;
  /* eslint-enable */
  expand({ parsed: config({ path, processEnv }).parsed, processEnv });
  return processEnv;
}
