// What a shell command asks to be checked, through the root's scripts.
import { posix } from 'node:path';
import { callsIn } from '#diagnose';
import type { Stage } from '../plan/project';
import { tools } from '../tools';
import type { Files } from '../tools/files';

const SELECTING = ['run-many', 'affected'];
const CHECKING: Stage[] = ['lint', 'typecheck', 'test'];
const RUNNERS = /^(make|just|task|mise|node|tsx|bash|sh)$|\.sh$/;
const LISTS = {
  targets: ['-t', '--target', '--targets'],
  projects: ['-p', '--projects'],
  excluded: ['--exclude'],
  configuration: ['-c', '--configuration'],
};

export type Mention =
  /** With no `projects`, it is every project that has the target. */
  | { kind: 'target'; target: string; configuration?: string; projects: string[]; excluded: string[] }
  /** A tool, run with no target around it. */
  | { kind: 'tool'; stage: Stage }
  | { kind: 'changed-format' }
  /** A formatter, in the form that writes. */
  | { kind: 'formatting' }
  /** It may run the checks of these stages, and does not show which. */
  | { kind: 'unread'; command: string; stages: readonly Stage[] };

type Call = ReturnType<typeof callsIn>[number];

export function mentionsIn(command: string, files: Files, followed = new Set<string>()): Mention[] {
  // What CI fills in is no name of a target, and its braces would end the command.
  const plain = command.replace(/\$\{\{.*?\}\}/g, '$CI_VALUE');
  const enforced = plain.replace(/^.*\|\|\s*(true|:|exit 0)\s*$/gm, '');
  return callsIn(enforced).flatMap((call) => mentionsOf(call, files, followed));
}

function mentionsOf(call: Call, files: Files, followed: Set<string>): Mention[] {
  const { program, args, script, packages } = call;
  if (script === 'nx' || script === 'nx-cloud') return mentionsOfNx(args, files, followed);
  if (script !== undefined && packages.length > 0)
    return [
      selection(
        script,
        packages.filter((name) => name !== '*'),
      ),
    ];
  if (script !== undefined) return call.cwd === '.' ? mentionsOfScript(script, args, files, followed) : [];
  if (program === 'nx' || program === 'nx-cloud') return mentionsOfNx(args, files, followed);
  if (/^(npm-run-all2?|run-[sp])$/.test(program))
    return args
      .flatMap((pattern) => scriptsLike(pattern, files))
      .flatMap((name) => mentionsOfScript(name, [], files, followed));
  if (program === 'turbo' || program === 'lerna')
    return operandsOf(args)
      .filter((word) => word !== 'run')
      .map((name) => selection(name));

  const file = posix.normalize(/^(ba|z)?sh$/.test(program) ? (operandsOf(args)[0] ?? '') : call.path);
  if (file.endsWith('.sh') && files.has(file))
    return followed.has(file) ? [] : mentionsIn(files.text(file), files, new Set([...followed, file]));

  const tool = tools.find(({ name }) => name === program);
  const purpose = CHECKING.find((stage) => stage === call.category);
  if (!tool && purpose && RUNNERS.test(program))
    return [{ kind: 'unread', command: [program, ...args].join(' '), stages: [purpose] }];
  const stages = Object.keys(tool?.stages ?? {}) as Stage[];
  const isWhole = stages.length === 1 || (program === 'biome' && /^(ci|check)$/.test(args[0] ?? ''));
  const run = stages.filter((stage) => isWhole || stage === call.category);
  if (args.some((word) => /^(--write|--fix|-w)$/.test(word)))
    return run.includes('format') ? [{ kind: 'formatting' }] : [];
  return run.map((stage) => ({ kind: 'tool', stage }));
}

function mentionsOfScript(name: string, args: string[], files: Files, followed: Set<string>): Mention[] {
  const { scripts = {} } = files.json<{ scripts: Record<string, string> }>('package.json');
  if (!Object.hasOwn(scripts, name) || followed.has(name)) return [];
  const line = [scripts[name], ...args.map((word) => JSON.stringify(word))].join(' ');
  return mentionsIn(line, files, new Set([...followed, name]));
}

function scriptsLike(pattern: string, files: Files): string[] {
  const { scripts = {} } = files.json<{ scripts: Record<string, string> }>('package.json');
  const [start = '', afterStar] = pattern.split('*');
  return Object.keys(scripts).filter((name) =>
    afterStar === undefined ? name === pattern : name.startsWith(start),
  );
}

function mentionsOfNx(args: string[], files: Files, followed: Set<string>): Mention[] {
  const at = args.findIndex((word) => !word.startsWith('-'));
  const [command = '', ...rest] = at < 0 ? [] : args.slice(at);
  if (command === 'record' || command === 'exec')
    return mentionsIn(
      rest
        .filter((word) => word !== '--')
        .map((word) => JSON.stringify(word))
        .join(' '),
      files,
      followed,
    );
  if (command === 'format:write' || command === 'format') return [{ kind: 'formatting' }];
  if (command === 'format:check')
    return [rest.includes('--all') ? { kind: 'tool', stage: 'format' } : { kind: 'changed-format' }];

  const [projects, excluded] = [valuesOf(rest, LISTS.projects), valuesOf(rest, LISTS.excluded)].map(
    (values) => values.filter(isLiteral),
  );
  const configuration = valuesOf(rest, LISTS.configuration).find(isLiteral);
  const select = (target: string, chosen = projects): Mention =>
    isLiteral(target)
      ? { ...selection(target, chosen?.filter(isLiteral), excluded), configuration }
      : { kind: 'unread', command: `nx ${command}, whose target is a variable`, stages: CHECKING };
  if (SELECTING.includes(command)) return valuesOf(rest, LISTS.targets).map((target) => select(target));
  if (command.startsWith('affected:')) return [select(command.slice('affected:'.length))];

  const [operand] = operandsOf(rest);
  if (operand === undefined) return [];
  if (command !== 'run') return [select(command, [operand])];
  const [project = '', ...target] = operand.split(':');
  return [select(target.join(':'), [project])];
}

function isLiteral(word: string): boolean {
  return !word.includes('$');
}

/** Nx takes `--targets=a,b` and `-t a b` alike. */
function valuesOf(args: string[], flags: string[]): string[] {
  const values = [];
  let isOpen = false;
  for (const word of args) {
    if (word === '--') break;
    const [flag = '', ...given] = word.split('=');
    if (word.startsWith('-')) isOpen = flags.includes(flag);
    if (isOpen) values.push(word.startsWith('-') ? given.join('=') : word);
  }
  return values.flatMap((value) => value.split(/[,\s]+/)).filter(Boolean);
}

function operandsOf(args: string[]): string[] {
  const end = args.findIndex((word) => word.startsWith('-'));
  return end < 0 ? args : args.slice(0, end);
}

function selection(target: string, projects: string[] = [], excluded: string[] = []) {
  return { kind: 'target' as const, target, projects, excluded };
}
