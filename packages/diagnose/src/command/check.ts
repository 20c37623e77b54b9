import type { Category } from '../diagnosis';
import { type Arguments, readArguments } from './arguments';
import { categoryOf } from './programs';
import { resolvePath, type Step, stepsOf } from './steps';

/** What a command examines, apart from how it was launched and how its output was shown. Plain JSON. */
export interface Check extends Arguments {
  /** Equal exactly when two checks are the same one. */
  key: string;
  cwd: string;
  category?: Category;
}

/** The `scripts` of the `package.json` in a folder. */
type ScriptLookup = (folder: string) => Record<string, string> | undefined;

/**
 * The checks of a command line run in `cwd`: one for each program of a chain that does work. With
 * `scriptsOf`, a package script stands for the commands it runs, so that `npm test` can be `jest`.
 */
export function identifyChecks(command: string, cwd: string, scriptsOf?: ScriptLookup): Check[] {
  const steps = expand(stepsOf(command, cwd), scriptsOf, []);
  const work = steps.filter(({ role }) => role === 'work');
  const utilities = steps.filter(({ piped, program }) => !piped && !/^(?:cd|echo|set|true|)$/.test(program));
  const subjects = work.length > 0 ? work : utilities.length > 0 ? utilities : steps.slice(-1);
  const checks = subjects.flatMap((step) => {
    const category = categoryOf(step);
    return readArguments(step, category).map((parts) => {
      const { tool, projects, paths, filters, options } = parts;
      const key = JSON.stringify([step.cwd, tool, projects, paths, filters, options]);
      return { key, cwd: step.cwd, ...(category && { category }), ...parts };
    });
  });
  return [...new Map(checks.map((check) => [check.key, check])).values()];
}

/** Whether a pass of `wide` shows that `narrow` passes too: the suite covers one file, not the reverse. */
export function covers(wide: Check, narrow: Check): boolean {
  const same = (a: string[], b: string[]) =>
    a.length === b.length && a.every((item, index) => item === b[index]);
  const projects =
    wide.projects.includes('*') || narrow.projects.every((name) => wide.projects.includes(name));
  return (
    wide.cwd === narrow.cwd &&
    wide.tool === narrow.tool &&
    (narrow.projects.length === 0 ? wide.projects.length === 0 : projects) &&
    same(wide.options, narrow.options) &&
    (wide.filters.length === 0 || same(wide.filters, narrow.filters)) &&
    narrow.paths.every((path) => wide.paths.some((parent) => contains(parent, path)))
  );
}

/** A folder holds its files, a file its `::test` or `:line`, a dotted module its members. */
function contains(parent: string, path: string): boolean {
  if (!path.startsWith(parent)) return false;
  const rest = path.slice(parent.length);
  return rest === '' || parent === '/' || /^(?:[/:[]|\.(?:test|[A-Z]))/.test(rest);
}

function expand(steps: Step[], scriptsOf: ScriptLookup | undefined, running: string[]): Step[] {
  return steps.flatMap((step) => {
    if (step.script === undefined || step.packages.length > 0 || running.length > 5) return [step];
    const name = resolvePath(step.cwd, step.script);
    const body: unknown = scriptsOf?.(step.cwd)?.[step.script];
    if (typeof body !== 'string' || running.includes(name)) return [step];
    const args = step.args.map((word) => `'${word.replaceAll("'", `'\\''`)}'`);
    return expand(stepsOf([body, ...args].join(' '), step.cwd), scriptsOf, [...running, name]);
  });
}
