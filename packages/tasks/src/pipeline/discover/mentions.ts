// What a shell command asks to be checked, through the root's scripts.
import { callsIn } from '#diagnose';
import type { Files } from '../plan/files';
import type { Stage } from '../plan/project';
import { tools } from '../tools';

const SELECTING = ['run-many', 'affected'];
const LISTS = {
  targets: ['-t', '--target', '--targets'],
  projects: ['-p', '--projects'],
  excluded: ['--exclude'],
};

export type Mention =
  /** With no `projects`, it is every project that has the target. */
  | { kind: 'target'; target: string; projects: string[]; excluded: string[] }
  /** A tool, run with no target around it. */
  | { kind: 'tool'; stage: Stage }
  | { kind: 'changed-format' };

type Call = ReturnType<typeof callsIn>[number];

export function mentionsIn(command: string, files: Files, followed = new Set<string>()): Mention[] {
  // What CI fills in is no name of a target, and its braces would end the command.
  const plain = command.replace(/\$\{\{.*?\}\}/g, '$CI_VALUE');
  return callsIn(plain).flatMap((call) => mentionsOf(call, files, followed));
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

  const tool = tools.find(({ name }) => name === program);
  const stages = Object.keys(tool?.stages ?? {}) as Stage[];
  const isWhole = stages.length === 1 || (program === 'biome' && /^(ci|check)$/.test(args[0] ?? ''));
  if (args.some((word) => /^(--write|--fix|-w)$/.test(word))) return [];
  return stages
    .filter((stage) => isWhole || stage === call.category)
    .map((stage) => ({ kind: 'tool', stage }));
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
  const [command = '', ...rest] = args;
  if (command === 'record' || command === 'exec')
    return mentionsIn(
      rest
        .filter((word) => word !== '--')
        .map((word) => JSON.stringify(word))
        .join(' '),
      files,
      followed,
    );
  if (command === 'format:check')
    return [rest.includes('--all') ? { kind: 'tool', stage: 'format' } : { kind: 'changed-format' }];

  const [projects, excluded] = [valuesOf(rest, LISTS.projects), valuesOf(rest, LISTS.excluded)];
  if (SELECTING.includes(command))
    return valuesOf(rest, LISTS.targets).map((target) => selection(target, projects, excluded));
  if (command.startsWith('affected:'))
    return [selection(command.slice('affected:'.length), projects, excluded)];

  const [operand] = operandsOf(rest);
  if (operand === undefined) return [];
  if (command !== 'run') return [selection(command, [operand])];
  const [project = '', ...target] = operand.split(':');
  return [selection(target.join(':'), [project])];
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
  return values.flatMap((value) => value.split(/[,\s]+/)).filter((value) => value && !value.includes('$'));
}

function operandsOf(args: string[]): string[] {
  const end = args.findIndex((word) => word.startsWith('-'));
  return end < 0 ? args : args.slice(0, end);
}

function selection(target: string, projects: string[] = [], excluded: string[] = []): Mention {
  return { kind: 'target', target, projects, excluded };
}
