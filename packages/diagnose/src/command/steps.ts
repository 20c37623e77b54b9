import { posix } from 'node:path';
import { type Call, unwrap } from './launchers';
import { type Role, roleOf } from './programs';
import { type Command, type Joint, parseShell, type Pipeline } from './syntax';

/** One program that a command line runs, with what the shell does to its output and exit code. */
export interface Step extends Call {
  role: Role;
  cwd: string;
  /** Its failure does not reach the command line's exit code. */
  masked: boolean;
  /** Its failure is provided for, by `||` or `if`. */
  expected: boolean;
  /** The operators around its pipeline. */
  before: Joint;
  after: Joint;
  looped: boolean;
  /** It reads the output of the step before it. */
  piped: boolean;
  /** The programs that its output goes through. */
  filters: Call[];
  stdout?: string;
  stderr?: string;
}

type Scope = Pick<Step, 'masked' | 'expected' | 'looped' | 'filters' | 'stdout' | 'stderr'> & {
  depth: number;
};

interface Shell {
  cwd: string;
  pipefail: boolean;
  errexit: boolean;
}

/** Bounds on what is read of a command line; a person's or an agent's stays far below them. */
const LONGEST = 200_000;
const MOST_STEPS = 200;

/** The programs of a command line, in order, through groups, `sh -c` and launchers. */
export function stepsOf(command: string, cwd = '.'): Step[] {
  const steps: Step[] = [];

  function walk(pipelines: Pipeline[], shell: Shell, outer: Scope): void {
    const list = pipelines.slice(0, MOST_STEPS);
    for (const [index, pipeline] of list.entries()) {
      const { condition, joint } = pipeline;
      const commands = pipeline.commands.slice(0, MOST_STEPS);
      const calls = commands.map(({ words }) => unwrap(words));
      const lost = condition || losesExitCode(list.slice(index), shell);
      for (const [place, part] of commands.entries()) {
        const call = calls[place];
        if (!call || steps.length >= MOST_STEPS) return;
        const scope: Scope = {
          depth: outer.depth + 1,
          masked: outer.masked || lost || (place < commands.length - 1 && !shell.pipefail),
          expected:
            outer.expected ||
            condition ||
            list.slice(index).find((next) => next.joint !== '&&')?.joint === '||',
          looped: outer.looped || pipeline.looped === true,
          filters: [...calls.slice(place + 1), ...outer.filters],
          stdout: part.stdout ?? outer.stdout,
          stderr: part.stderr ?? outer.stderr,
        };
        const inner = innerList(part, call, scope.depth);
        if (inner) {
          const own = part.group?.subshell === false ? shell : { ...shell };
          if (!part.group) setOptions(own, call.args.slice(0, -1));
          walk(inner, own, scope);
          continue;
        }
        const { depth, ...seen } = scope;
        steps.push({
          ...call,
          ...seen,
          masked: scope.masked || call.args.includes('--exit-zero'),
          role: roleOf(call),
          cwd: call.folders.reduce(resolvePath, shell.cwd),
          before: list[index - 1]?.joint ?? ';',
          after: joint,
          piped: place > 0,
        });
        if (call.program === 'set') setOptions(shell, call.args);
        if (/^(?:cd|pushd)$/.test(call.program)) changeFolder(shell, call.args);
        if (call.program === 'popd') changeFolder(shell, ['-']);
      }
    }
  }

  const previous = new WeakMap<Shell, string>();
  function changeFolder(shell: Shell, args: string[]): void {
    const folder = args.find((word) => !/^-./.test(word)) ?? '~';
    const next = folder === '-' ? (previous.get(shell) ?? shell.cwd) : resolvePath(shell.cwd, folder);
    previous.set(shell, shell.cwd);
    shell.cwd = next;
  }

  const shell = { cwd: resolvePath('.', cwd), pipefail: false, errexit: false };
  walk(parseShell(command.slice(0, LONGEST)), shell, {
    depth: 0,
    masked: false,
    expected: false,
    looped: false,
    filters: [],
  });
  return steps;
}

/** Joins paths as text, without asking the process or the disk. */
export function resolvePath(from: string, to: string): string {
  const path = to.replaceAll('\\', '/');
  return posix.join(/^(?:[/~$]|[A-Za-z]:)/.test(path) ? '' : from, path).replace(/(?<=.)\/$/, '');
}

/** Whether the failure of the first pipeline is forgotten by the end of the list. */
function losesExitCode(pipelines: Pipeline[], shell: Shell): boolean {
  const end = pipelines.findIndex(({ joint }) => joint !== '&&');
  const joint = pipelines[end]?.joint;
  const next = pipelines[end + 1]?.commands[0];
  if (joint === '&') return true;
  if (end < 0 || !next) return pipelines[0]?.looped === true && !shell.errexit;
  const [program, code] = next.group?.pipelines.at(-1)?.commands[0]?.words ?? next.words;
  if (program === 'exit' && code !== '0') return false;
  return joint === '||' || !shell.errexit;
}

function innerList(command: Command, { program, args }: Call, depth: number): Pipeline[] | undefined {
  if (command.group) return command.group.pipelines;
  const flag = args.findIndex((word) => /^-[a-z]{0,5}c$/.test(word));
  if (!/^(?:ba|z|da)?sh$/.test(program) || flag < 0 || depth > 5) return undefined;
  return parseShell(args[flag + 1] ?? '');
}

function setOptions(shell: Shell, args: string[]): void {
  for (const [index, word] of args.entries()) {
    if (word === 'pipefail') shell.pipefail = !args[index - 1]?.startsWith('+');
    else if (/^[+-][a-z]*e/.test(word)) shell.errexit = word.startsWith('-');
  }
}
