import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type * as Dotenv from 'dotenv';
import type * as Expansion from 'dotenv-expand';
import { findDotenvFiles } from './dotenv-files';

type Variable = [name: string, value: string];

/** Each value that the workspace's `.env` files give a variable, as written and as expanded, whichever file wins. */
export function listDotenvValues(workspace: string): Variable[] {
  const files = findDotenvFiles(workspace).map((file) => ({
    folder: dirname(file),
    variables: readVariables(file),
  }));
  const listVariablesIn = (folder: string) =>
    files.filter((file) => file.folder === folder).flatMap(({ variables }) => variables);
  const fromShell = Object.entries(process.env) as Variable[];

  return files.flatMap(({ folder, variables }) => {
    if (variables.every(isFinished)) return variables;
    // What a reference means depends on the task: its own file, a file beside it, the root's or the shell may win.
    const fromFiles = [...listVariablesIn(workspace), ...listVariablesIn(folder)];
    const expanded = [[], fromFiles, fromShell].flatMap((winning) =>
      expandInOrder([...fromFiles, ...variables], winning),
    );
    return [...variables, ...expanded];
  });
}

function readVariables(file: string): Variable[] {
  let text;
  try {
    text = readFileSync(file, 'utf8');
  } catch {
    // Nx passes over a file that it may not read.
    return [];
  }
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- hooks load this package, and many workspaces have no such file
  const { parse } = require('dotenv') as typeof Dotenv;
  return Object.entries(parse(text));
}

/** Gives only the variables that had a reference. */
function expandInOrder(variables: Variable[], winning: Variable[]): Variable[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- as above
  const { expand } = require('dotenv-expand') as typeof Expansion;
  // The expansion never ends if references lead in a circle, so only finished values may be referred to.
  const finished = new Map(variables.filter(isFinished));
  const overrides = new Map(winning.filter(isFinished));

  return variables
    .filter((variable) => !isFinished(variable))
    .map(([name, written]) => {
      const words = written.match(/\w+/g) ?? [];
      const referred = words.map((word) => [word, overrides.get(word) ?? finished.get(word) ?? '']);
      // No variable has the empty name, so none takes the place of this value.
      const { parsed } = expand({ parsed: { '': written }, processEnv: Object.fromEntries(referred) });
      const expanded: Variable = [name, parsed?.[''] ?? written];
      if (isFinished(expanded)) finished.set(...expanded);
      return expanded;
    });
}

function isFinished([, value]: Variable): boolean {
  return !value.includes('$');
}
