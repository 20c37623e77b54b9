import { resolve, sep } from 'node:path';
import {
  type CommandResult,
  CommandError,
  type EngineCommandOptions,
  type EngineTask,
  extendContext,
  messageOf,
  type TaskContext,
} from '#core';
import { diagnose, type Diagnosis, digest } from '#diagnose';
import { failedStageBehind } from '../pipeline/report/failed-stage';

const DIGEST_CHARACTERS = 3000;

/** A check that a task can run whenever it likes. */
export interface Check {
  name: string;
  /** As a person would type it. */
  script: string;
  run(signal?: AbortSignal): Promise<CheckResult>;
}

export interface CheckResult {
  name: string;
  script: string;
  cwd: string;
  passed: boolean;
  /** `null` if it timed out or was killed. */
  exitCode: number | null;
  /** Absent if no command ran. */
  diagnosis?: Diagnosis;
  output: string;
  /** Scrubbed, and short enough for a prompt. */
  digest: string;
}

/** Runs a compiled check within another task. It fails by its exit code, and also by a failure that a pipe hides. */
export async function runCheck(
  task: EngineTask,
  { name, script, workspace }: Pick<Check, 'name' | 'script'> & { workspace: string },
  context: TaskContext,
  outer?: AbortSignal,
): Promise<CheckResult> {
  const { timeoutMs } = task;
  const timeout = timeoutMs === undefined ? undefined : AbortSignal.timeout(timeoutMs);
  const signal = AbortSignal.any([context.signal, outer, timeout].filter((one) => one !== undefined));
  let last: CommandResult | undefined;
  let cwd = context.cwd;
  const run: TaskContext['run'] = async (command, options = {}) => {
    const limited: EngineCommandOptions = { ...options, signal };
    cwd = resolve(context.cwd, options.cwd ?? '.');
    return (last = await context.run(command, limited));
  };
  const within = extendContext(context, { run, signal });
  const { error } =
    ((await task.condition?.(within)) === false ? undefined : await task.execute(within)) ?? {};
  context.signal.throwIfAborted();
  outer?.throwIfAborted();
  if (error instanceof CommandError) last = error.result;
  else if (error !== undefined) throw { message: `the check \`${name}\` cannot run: ${messageOf(error)}` };
  if (!last) return { name, script, cwd, passed: true, exitCode: 0, output: '', digest: '' };

  if (error !== undefined) last = { ...last, ...failedStageBehind(last.output, workspace) };
  // The folder may be a copy's, whose long path would only mislead.
  const output = last.output.replaceAll(`file://${context.cwd}/`, '').replaceAll(context.cwd + sep, '');
  const ran = { command: last.command, exitCode: last.exitCode, output };
  const diagnosis = diagnose(ran);
  const late = last.cutOff ? `It timed out after ${(timeoutMs ?? 0) / 1000} s.\n` : '';
  return {
    name,
    script,
    cwd,
    passed: error === undefined && !(last.exitCode === 0 && diagnosis.failed),
    exitCode: last.cutOff ? null : last.exitCode,
    diagnosis,
    output,
    digest: `$ ${last.command}\n${late}${digest(ran, { budget: DIGEST_CHARACTERS })}`.trimEnd(),
  };
}
