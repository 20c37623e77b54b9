import type { SnapshotId } from '#core';
import { type Allow, Honesty, listFindings, readEditsSince } from '#repair';
import type { Step } from '../kinds/kind';

/** Throws if the edits since a snapshot weaken a check, or are doubtful. */
export async function guardEdits(
  before: SnapshotId,
  allow: readonly Allow[],
  step: Step<unknown>,
): Promise<void> {
  const { context, tree } = step;
  const checks = step.checks().checks.map(({ script: command }) => ({ command, cwd: context.cwd }));
  const honesty = new Honesty(checks, allow, step);
  const { changes, suspected = [] } = readEditsSince(before, tree);
  const findings = [...(await honesty.examine(changes)), ...(await honesty.examineOthers(suspected))];
  if (findings.length === 0) return;
  const message = findings.some(({ verdict }) => verdict === 'cheat')
    ? "the agent's edits weaken a check"
    : `the agent's edits are right only if you meant them. To accept them: knack apply ${context.runId}`;
  throw { message, digest: listFindings(findings, step).join('\n') };
}
