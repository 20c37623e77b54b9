// The checks `run` and `command`.
import type { CommandResult } from '#core';
import { readNxOutput } from '#diagnose';
import { explainByStage } from '../judge/failed-stage';
import { judge } from '../judge/judge';
import type { NxSite } from '../nx/start';
import { withSummarizedLogs } from '../nx/summary-style';
import { type CheckResult, hasPassed } from '../judge/result';

/** The result of a command that ran in the folder of the site's context, unless `cwd` names another. */
export function judgeCommand(
  ran: CommandResult,
  site: NxSite,
  { exitCodes, cwd = site.context.cwd }: { exitCodes?: readonly number[]; cwd?: string } = {},
): CheckResult {
  const { command, metrics } = ran;
  const exitCode = ran.cutOff ? null : ran.exitCode;
  const output = withSummarizedLogs(ran.output);
  const printed = { command, cwd, exitCode, output, durationMs: metrics.wallMs };
  const result = judge(printed, { workspace: site.workspace, env: site.context.env, exitCodes });
  if (hasPassed(result) || !output.includes('Failed tasks:')) return result;
  return explainByStage(result, readNxOutput(output).failed, site, Date.now() - metrics.wallMs);
}
