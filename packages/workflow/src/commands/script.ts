import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import type { CheckPlan } from '#checks';
import {
  CommandError,
  type CommandResult,
  type EngineCommandOptions,
  type Environment,
  type TaskContext,
  type TaskOutcome,
} from '#core';
import { callsIn, noteDotenv } from '#diagnose';
import type { Lookup } from '../expression/evaluate';
import { renderScript } from '../expression/shell';
import { oneOrMore, script, text } from '../fields/schemas';
import type { Step } from '../kinds/kind';
import { gatherArtifacts } from './artifacts';
import { takeOutputs } from './outputs';
import { runWithRecovery } from './recovery';

export const copingFields = {
  exitCodes: oneOrMore(z.int().min(0).max(255))
    .optional()
    .describe('The exit codes that mean success. Default: 0.'),
  fallback: oneOrMore(script)
    .optional()
    .describe(
      'Commands to try in turn if the program is not installed. One that ran and failed is a failure.',
    ),
  recover: z
    .array(
      z.strictObject({
        when: text
          .refine(isRegExp, 'it must be a regular expression')
          .describe("Matched against the failed command's output."),
        run: script.describe('Runs once, and then the command runs again.'),
      }),
    )
    .optional()
    .describe('Cures for known causes of failure.'),
};

type Coping = z.output<z.ZodObject<typeof copingFields>>;

/** Runs a shell command of a workflow, with its fallbacks and remedies, and gathers what it hands on. */
export async function runScript(first: string, coping: Coping, step: Step<unknown>): Promise<TaskOutcome> {
  // To repeat a chain would repeat the work of its earlier steps.
  const repeatable = callsIn(first).length <= 1;
  return (await perform(first, coping, step, repeatable)).outcome;
}

export function planScript(first: string, coping: Coping, step: Step<unknown>): CheckPlan {
  const run = () =>
    perform(first, coping, step, true).catch((error: unknown) => {
      if (!(error instanceof CommandError)) throw error;
      return { result: error.result, outcome: { error } };
    });
  return { type: 'command', run, exitCodes: coping.exitCodes };
}

async function perform(
  first: string,
  coping: Coping,
  step: Step<unknown>,
  repeatable: boolean,
): Promise<{ result: CommandResult; outcome: TaskOutcome }> {
  const { context, lookup } = step;
  // The command may start Nx, and an earlier task may have written a `.env` file.
  noteDotenv(step.workspace);
  const { artifactsDir } = context;
  const outputFile = join(artifactsDir, '.outputs');
  const env = { KNACK_OUTPUT: outputFile, KNACK_ARTIFACTS: artifactsDir };

  async function attempt([command = '', ...fallbacks]: string[], more?: Environment): Promise<CommandResult> {
    rmSync(outputFile, { force: true });
    try {
      return await runWritten(command, context, lookup, {
        env: { ...env, ...more },
        exitCodes: coping.exitCodes,
      });
    } catch (error) {
      if (fallbacks.length === 0 || !(error instanceof CommandError) || !couldNotRun(command, error.result))
        throw error;
      context.logger.warn(
        `\`${command}\` cannot run here, so task "${context.taskId}" falls back on \`${fallbacks[0]}\`.`,
      );
      return attempt(fallbacks, more);
    }
  }

  const remedies = (coping.recover ?? []).map(({ when, run }) => ({
    when: new RegExp(when, 'm'),
    name: run,
    apply: () => runWritten(run, context, lookup),
  }));
  try {
    const commands = [first, ...(coping.fallback ?? [])];
    const result = await runWithRecovery((more) => attempt(commands, more), remedies, {
      site: step.site,
      repeatable,
    });
    const { stdout, exitCode, truncated } = result;
    const wanted = step.wants('stdout');
    if (wanted && truncated)
      throw { message: 'its stdout is used by another task, but is past the limit of 1 MB' };
    const outputs = {
      ...(wanted && { stdout: stdout.replace(/(\r?\n)+$/, '') }),
      exitCode,
      ...takeOutputs(outputFile),
    };
    return { result, outcome: { outputs, artifacts: gatherArtifacts(context) } };
  } finally {
    rmSync(outputFile, { force: true });
  }
}

/** Runs a command as a workflow file gives it, with `${{ }}` in it. */
export function runWritten(
  written: string,
  context: TaskContext,
  lookup: Lookup,
  options: EngineCommandOptions = {},
) {
  const { script: rendered, env } = renderScript(written, lookup);
  const labelled: EngineCommandOptions = { ...options, env: { ...options.env, ...env }, label: written };
  return context.run(rendered, labelled);
}

export function scriptsOf(command: string, { fallback = [], recover = [] }: Coping): string[] {
  return [command, ...fallback, ...recover.map(({ run }) => run)];
}

/**
 * Only the shell's own word on the command's first program counts. Exit code 127 alone could come from
 * deep inside a test suite, and a fallback would then hide a real failure.
 */
function couldNotRun(command: string, { exitCode, stderr, stdout }: CommandResult): boolean {
  const program = /^\s*(?:\w+=\S*\s+)*['"]?([^\s'";&|]+)/.exec(command)?.[1] ?? '';
  const complaint = stderr.split('\n')[0] ?? '';
  if (complaint.includes(`'${program}' is not recognized`)) return true;
  const fromShell = new RegExp(
    `^\\S*sh: (line )?(\\d+: )?(.*): (command not found|not found|No such file or directory|Permission denied)$`,
  );
  const named = fromShell.exec(complaint)?.[3];
  return (
    (exitCode === 126 || exitCode === 127) &&
    stdout === '' &&
    named !== undefined &&
    basename(named) === basename(program)
  );
}

function isRegExp(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}
