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

  return files.flatMap(({ folder, variables }) => {
    if (!variables.some(([, value]) => value.includes('$'))) return variables;
    // What a reference means depends on the task: its own file, a file beside it, the root's or the shell may win.
    const fromFiles = [...listVariablesIn(workspace), ...listVariablesIn(folder)];
    const fromShell = Object.entries(process.env) as Variable[];
    return [
      ...variables,
      ...expandInOrder([...fromFiles, ...variables], []),
      ...expandInOrder([...fromFiles, ...variables], fromFiles),
      ...expandInOrder([...fromFiles, ...variables], fromShell),
    ];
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

function expandInOrder(variables: Variable[], overrides: Variable[]): Variable[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- as above
  const { expand } = require('dotenv-expand') as typeof Expansion;
  // The expansion never ends if references lead in a circle, so only finished values may be referred to.
  const isFinished = ([, value]: Variable) => !value.includes('$');
  const finished = Object.fromEntries(variables.filter(isFinished));
  const winning = Object.fromEntries(overrides.filter(isFinished));

  return variables.map((variable) => {
    const [name, written] = variable;
    let value = written;
    if (!isFinished(variable)) {
      // No variable has the empty name, so none takes the place of this value.
      const { parsed } = expand({ parsed: { '': written }, processEnv: { ...finished, ...winning } });
      value = parsed?.[''] ?? written;
    }
    if (isFinished([name, value])) finished[name] = value;
    return [name, value];
  });
}
