import { resolvePath, stepsOf } from './steps';

const INTERPRETERS = /^(?:node|tsx|ts-node|bun|deno|python|py|sh|bash|zsh|ruby|perl|php)$/;
/** With these a file is what gets examined, and not what examines. */
const EXAMINING = /^(?:-[cemnp]|--(?:check|test|eval|print))$/;

/** Per tool: whether a call is one that has a writing form, the flags to drop, and the flag to add. */
const FIXERS: Record<string, (args: string[]) => { drop?: RegExp; add?: string } | undefined> = {
  prettier: () => ({ drop: /^(?:-[cl]|--check|--list-different)$/, add: '--write' }),
  eslint: () => ({ add: '--fix' }),
  stylelint: () => ({ add: '--fix' }),
  oxlint: () => ({ add: '--fix' }),
  biome: ([mode]) => (mode === 'ci' ? undefined : { add: '--write' }),
  ruff: ([mode]) =>
    mode === 'format' ? { drop: /^--(?:check|diff)$/ } : { drop: /^--no-fix$/, add: '--fix' },
  black: () => ({ drop: /^--(?:check|diff)$/ }),
  isort: () => ({ drop: /^(?:-c|--check|--check-only|--diff)$/ }),
  gofmt: () => ({ drop: /^-[ld]$/, add: '-w' }),
  cargo: ([mode]) => (mode === 'fmt' ? { drop: /^--(?:check)?$/ } : undefined),
};

/** The linters and formatters of a command line, each in the form that mends what it finds. */
export function fixersIn(command: string, cwd: string): { words: string[]; cwd: string }[] {
  return stepsOf(command, cwd).flatMap(({ program, path, args, cwd: folder }) => {
    const form = Object.hasOwn(FIXERS, program) ? FIXERS[program]?.(args) : undefined;
    // No shell will see the words again, so none may need one.
    if (!form || args.some((word) => /[$`]/.test(word))) return [];
    const kept = args.filter((word) => !form.drop?.test(word) && word !== form.add);
    const at = /^(?:ruff|biome)$/.test(program) ? 1 : 0;
    return {
      words: [path, ...kept.slice(0, at), ...(form.add ? [form.add] : []), ...kept.slice(at)],
      cwd: folder,
    };
  });
}

/** The files that a command line runs as programs. */
export function programsIn(command: string, cwd: string): string[] {
  return stepsOf(command, cwd).flatMap(({ program, path, args, cwd: folder }) => {
    const interpreted = INTERPRETERS.test(program) && !args.slice(0, 2).some((word) => EXAMINING.test(word));
    const file = interpreted
      ? args.find((word) => /^[^-].*\.\w+$/.test(word))
      : path.includes('/')
        ? path
        : undefined;
    return file ? resolvePath(folder, file) : [];
  });
}

/** The package scripts that a command line runs. */
export function scriptNamesIn(command: string, cwd: string): { name: string; cwd: string }[] {
  return stepsOf(command, cwd).flatMap(({ script, cwd: folder }) =>
    script ? { name: script, cwd: folder } : [],
  );
}
