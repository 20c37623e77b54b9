import type { Category } from '../diagnosis';
import { categoryOf } from './programs';
import { resolvePath, type Step, stepsOf } from './steps';
import { tokenize } from './tokens';
import { toWritingForm } from './writing-forms';

const INTERPRETERS = /^(?:node|tsx|ts-node|bun|deno|python|py|sh|bash|zsh|ruby|perl|php)$/;
/** With these a file is what gets examined, and not what examines. */
const EXAMINING = /^(?:-[cemnp]|--(?:check|test|eval|print))$/;

const READING_NOTHING = /^(?:cd|pushd|echo|printf|mkdir|rm|rmdir|touch|tee|export)$/;

interface Fixer {
  program: string;
  /** For a shell: the program and its arguments, quoted or not as they were written, so that globs still expand. */
  words: string[];
  cwd: string;
}

/** The linters and formatters of a command line, each in the form that mends what it finds. */
export function fixersIn(command: string, cwd: string): Fixer[] {
  return stepsOf(command, cwd).flatMap(({ program, path, args, cwd: folder }) => {
    const mending = toWritingForm(program, args);
    // A variable may have been set by a part of the command line that is not run again.
    if (!mending || args.some((word) => /[$`]/.test(word))) return [];
    const words = [path, ...mending];
    const spellings = new Map(spellingsIn(command));
    return { program: path, words: words.map((word) => spellings.get(word) ?? word), cwd: folder };
  });
}

/** Each word with its quotes, also in the script of an `sh -c`. */
function spellingsIn(source: string): [word: string, written: string][] {
  return tokenize(source).flatMap(({ text, written = text }, index, tokens) => {
    const isScript = /^-[a-z]*c$/.test(tokens[index - 1]?.text ?? '') && text.length < source.length;
    return [...(isScript ? spellingsIn(text) : []), [text, written] as [string, string]];
  });
}

type ProgramCall = Pick<Step, 'program' | 'path' | 'args' | 'script' | 'packages' | 'cwd' | 'masked'> & {
  category?: Category;
};

/** The programs and package scripts that do the work of a command line, each with what it seems to be for. */
export function callsIn(command: string, cwd = '.'): ProgramCall[] {
  const work = stepsOf(command, cwd).filter(({ role }) => role === 'work');
  return work.map((step) => {
    const { program, path, args, script, packages, masked } = step;
    return { program, path, args, script, packages, masked, cwd: step.cwd, category: categoryOf(step) };
  });
}

/** Whether a program's failure is meant to happen, or is made good: after `!` or `if`, or before `|| other`. */
export function handlesFailure(command: string): boolean {
  const steps = stepsOf(command);
  return steps.some(({ role, expected }, index) => {
    if (role !== 'work' || !expected) return false;
    const instead = steps.slice(index + 1).find(({ before }) => before === '||');
    return !instead || instead.role === 'work';
  });
}

/** The files that a command line runs as programs. */
export function programsIn(command: string, cwd: string): string[] {
  return stepsOf(command, cwd).flatMap(({ program, path, args, cwd: folder }) => {
    // A flag after the file is the file's own.
    const flags = args.slice(0, args[0]?.startsWith('-') ? 2 : 1);
    const interpreted = INTERPRETERS.test(program) && !flags.some((word) => EXAMINING.test(word));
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

/** The words of a command line that may name something to read, each with the folder that it is read from. */
export function operandsIn(command: string, cwd: string): { word: string; cwd: string }[] {
  const steps = stepsOf(command, cwd).filter(({ program }) => !READING_NOTHING.test(program));
  return steps.flatMap(({ path, args, cwd: folder }) => {
    const values = args.map((word) => word.replace(/^--?[\w-]+=/, '')).filter((word) => /^[^-]/.test(word));
    return [...(path.includes('/') ? [path] : []), ...values].map((word) => ({ word, cwd: folder }));
  });
}

/** The variables that a command line reads and does not set. One that only says where output goes is not read. */
export function variablesIn(command: string): string[] {
  const code = command.replace(/\$\{\{.*?\}\}/gs, '').replace(/>>?[ \t]*[^\s;&|()<>]+/g, '');
  const read = [...code.matchAll(/\$\{?[#!]?([A-Za-z_]\w*)/g)];
  const isSetBefore = (name: string, at: number) =>
    new RegExp(
      `(?:^|[\\s;&(])${name}=(?![^\\s;]*\\$\\{?${name}\\b)|\\b(?:for|read(?: -r)?) (?:\\w+ )*${name}\\b`,
    ).test(code.slice(0, at + name.length + 2));
  return [...new Set(read.flatMap(({ 1: name = '', index }) => (isSetBefore(name, index) ? [] : name)))];
}
