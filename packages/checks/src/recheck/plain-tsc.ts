// Whether a check is nothing but `tsc` on a tsconfig, so that a warm TypeScript would find the same errors.
import { join, resolve } from 'node:path';
import { callsIn } from '#diagnose';
import { isFolder, lastProjectGraph } from '#disk';
import type { TscCall } from '#types';
import { commandsOf } from '../judge/commands-behind';
import type { CheckResult } from '../judge/result';
import { findTarget, tasksBefore } from '../nx/graph';
import type { CheckSite } from '../run/site';

/** One program, perhaps in another folder. */
const SIMPLE_COMMAND = /^(?:cd [^\s|;&]+ && )?[^|;&<>$`\n]+$/;
/** The flags that change what is printed or written, and no error. */
const HARMLESS_FLAG = /^--(?:noEmit|emitDeclarationOnly|incremental|pretty|verbose|force)$/;
const BUILD_FLAG = /^(?:-b|--build)$/;
const PROJECT_FLAG = /^(?:-p|--project)$/;

export interface PlainTsc extends TscCall {
  /** The folder that it prints paths from. */
  cwd: string;
}

export function findPlainTsc(result: CheckResult, site: CheckSite): PlainTsc | undefined {
  const call = readCall(result, site);
  if (!call || !result.task) return call;

  // An earlier task may write what this one reads. Only the outputs of `tsc --build` are known by their sources.
  const graph = lastProjectGraph(site.workspace, site.context.env);
  const earlierCalls = tasksBefore(graph, result.task)
    .filter((task) => findTarget(graph, task))
    .map((task) => readCall({ ...result, task }, site));
  return earlierCalls.every((earlier) => earlier?.noEmit || (earlier?.isBuild && call.isBuild))
    ? call
    : undefined;
}

function readCall(result: CheckResult, site: CheckSite): PlainTsc | undefined {
  // The first command of a task is Nx's own.
  const commands = commandsOf(result, site).slice(result.task ? 1 : 0);
  if (!commands.every(({ command }) => SIMPLE_COMMAND.test(command.trim()))) return undefined;
  const calls = commands.flatMap(({ command, folder }) => callsIn(command, folder));
  if (calls.some(({ packages }) => packages.length > 0)) return undefined;
  const [call, secondCall] = calls.filter(({ script, args }) => script === undefined || args.length > 0);
  return call?.program === 'tsc' && !secondCall ? readArguments(call.args, call.cwd) : undefined;
}

function readArguments(args: string[], cwd: string): PlainTsc | undefined {
  const words = args.filter((word, index) => !(word === 'false' && args[index - 1] === '--pretty'));
  const [flag = '--project', project = '.', surplus] = words.filter((word) => !HARMLESS_FLAG.test(word));
  const isBuild = BUILD_FLAG.test(flag);
  if (!(isBuild || PROJECT_FLAG.test(flag)) || project.startsWith('-') || surplus !== undefined)
    return undefined;
  const path = resolve(cwd, project);
  const config = isFolder(path) ? join(path, 'tsconfig.json') : path;
  return { config, isBuild, noEmit: args.includes('--noEmit'), cwd };
}
