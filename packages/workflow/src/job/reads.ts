// What a workflow's commands read, as far as their words show. Nothing is run, and no answer of Nx is used.
import { statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { commandsBehind, shellScriptsIn } from '#checks';
import type { Config } from '#config';
import { callsIn, isSecretName, operandsIn, programsIn, variablesIn } from '#diagnose';
import { isFile, isFolder, readFileText } from '#disk';
import { type CheckEntry, type Definition, definitionsIn, type TaskEntry } from '../file/definition';

const LARGEST_SCRIPT = 200_000;
const MOST_SCRIPTS = 50;
const RECIPES: Record<string, string> = { make: 'Makefile', just: 'justfile' };
/** These say where and by whom a command is run, and would keep two machines from ever sharing a result. */
const OF_THE_MACHINE =
  /^(?:HOME|PATH|(?:OLD)?PWD|INIT_CWD|TMP|TMPDIR|TEMP|USER|LOGNAME|SHELL|TERM|HOSTNAME|PPID|UID|IFS|RANDOM|LINENO|_|(?:KNACK|NX|XDG|BASH|npm)_\w+)$/;

/** All paths are absolute, and need not exist. */
interface Reads {
  /** Words that join the key if they are files. */
  words: string[];
  /** Arguments that may be folders, and the folders of globs. */
  operands: string[];
  /** The files that are run. */
  programs: string[];
  variables: string[];
  /** The commands that package scripts and Nx targets stand for. */
  commands: string[];
  /** The files that define those package scripts and targets. */
  manifests: string[];
}

interface Command {
  command: string;
  folder: string;
}

interface Place {
  workspace: string;
  /** The project's, from the workspace's root. */
  folder: string;
  config: Config;
}

export function findReads(definition: Definition, place: Place, { tasksOnly = false } = {}): Reads {
  const reads = noReads();
  const { workspace, folder } = place;
  for (const { settings, tasks, verify } of definitionsIn(definition)) {
    const defaults = Object.values(settings.inputs ?? {}).map((input) => String(input?.default));
    reads.words.push(...pathsOf(defaults, resolve(workspace, folder), workspace));
    for (const entry of tasksOnly ? tasks : [...tasks, ...verify]) {
      const given = Object.keys({ ...definition.settings.env, ...settings.env, ...entry.spec.env });
      addReadsOf(entry, given, place, reads);
    }
  }
  return reads;
}

/** For shell commands that start in one folder. */
export function findScriptReads(scripts: string[], cwd: string, place: Omit<Place, 'config'>): Reads {
  const reads = noReads();
  addScriptReads(scripts, { ...place, cwd, given: [] }, reads);
  return reads;
}

function noReads(): Reads {
  return { words: [], operands: [], programs: [], variables: [], commands: [], manifests: [] };
}

function addReadsOf(
  { kind, spec }: TaskEntry | CheckEntry,
  given: string[],
  place: Place,
  reads: Reads,
): void {
  const { workspace, folder, config } = place;
  const cwd = resolve(workspace, folder, spec.cwd ?? '.');
  reads.words.push(...pathsOf(kind.words?.(spec, config) ?? [], cwd, workspace));
  addScriptReads(kind.scripts?.(spec, config) ?? [], { workspace, folder, cwd, given }, reads);
}

function addScriptReads(
  writtenScripts: string[],
  { workspace, folder, cwd, given }: Omit<Place, 'config'> & { cwd: string; given: string[] },
  reads: Reads,
): void {
  const fromHere = relative(cwd, workspace) || '.';
  const queue = writtenScripts.map((script): Command => ({
    command: script
      .replace(/\$\{\{\s*workspace\.root\s*\}\}/g, () => fromHere)
      .replace(/\$\{\{.*?\}\}/gs, '$$_'),
    folder: cwd,
  }));
  const opened = new Set<string>();
  for (const written of queue) {
    if (written.command.startsWith('nx '))
      reads.manifests.push(...['project.json', 'package.json'].map((name) => join(workspace, folder, name)));
    const behind = commandsBehind(
      written.command,
      written.folder,
      { workspace, job: { folder } },
      { asksGraph: false },
    );
    reads.commands.push(...behind.slice(1).map(({ command }) => command));
    for (const one of behind) {
      const { command, manifest } = one;
      const scripts = shellScriptsOf(one);
      const words = command.split(/[\s'"=;&|()<>]+/);
      const variables = variablesIn(command).filter((name) => !given.includes(name) && isOfTheWork(name));
      if (manifest) reads.manifests.push(manifest);
      reads.words.push(...scripts, ...pathsOf(words, one.folder, workspace));
      for (const { path, isBare } of operandsOf(one)) {
        if (isBare && !isFolder(path)) reads.words.push(path);
        else reads.operands.push(path);
      }
      reads.programs.push(...programsIn(command, one.folder));
      reads.variables.push(...variables);
      for (const script of scripts.filter((file) => !opened.has(file) && isSmallFile(file))) {
        if (opened.add(script).size > MOST_SCRIPTS) return;
        queue.push({ command: readFileText(script), folder: one.folder });
      }
    }
  }
}

function pathsOf(words: string[], cwd: string, workspace: string): string[] {
  const likely = words.filter((word) => /^[^\0]{1,250}$/.test(word) && /[./]/.test(word));
  return likely.flatMap((word) => [resolve(cwd, word), resolve(workspace, word)]);
}

/** A bare word, with no slash, is most often no path at all. */
function operandsOf({ command, folder }: Command): { path: string; isBare: boolean }[] {
  return operandsIn(command, folder).flatMap(({ word, cwd }) => {
    // Of `../templates/*.txt` and `../templates/$NAME`, the folder is known.
    const known = word.replace(/[^/]*[*?[{$`].*/s, '');
    if (!/^[\p{L}\p{N}_@+./ -]{1,250}$/u.test(known) || !cwd.startsWith('/')) return [];
    return { path: resolve(cwd, known), isBare: !known.includes('/') };
  });
}

/** The files whose lines are commands too. */
function shellScriptsOf({ command, folder }: Command): string[] {
  const recipes = callsIn(command, folder).flatMap(({ program, cwd }) =>
    Object.hasOwn(RECIPES, program) ? join(cwd, String(RECIPES[program])) : [],
  );
  return [...shellScriptsIn(command, folder), ...recipes];
}

/** A key is no input: it differs among people who get the same result. */
function isOfTheWork(name: string): boolean {
  return !OF_THE_MACHINE.test(name) && !isSecretName(name);
}

function isSmallFile(file: string): boolean {
  return isFile(file) && statSync(file).size <= LARGEST_SCRIPT;
}
