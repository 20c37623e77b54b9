import type { Compensation, Execution } from '#core';
import type { WorkspacePaths } from '#disk';
import { runWritten } from '../commands/script';
import { kinds } from '../kinds';
import { contextIn, type Frame, lookupIn } from './frame';

/** All that a compensation needs, so that it still runs when the workflow file has changed or gone. */
interface UndoPlan {
  frame: Frame;
  command?: string;
  kind?: { key: string; plan: unknown };
}

export function undoPlanOf(
  frame: Frame,
  command: string | undefined,
  key: string,
  plan: unknown,
): UndoPlan | undefined {
  if (plan !== undefined) return { frame, command, kind: { key, plan } };
  // The plan is stored exactly, so it holds no input that the command does not name.
  const named = Object.entries(frame.inputs).filter(([name]) => command?.includes(`inputs.${name}`));
  return command === undefined
    ? undefined
    : { frame: { ...frame, inputs: Object.fromEntries(named) }, command };
}

export function reviveUndo({ undo }: Execution, place: WorkspacePaths): Compensation | undefined {
  if (undo?.plan === undefined) return undefined;
  const { frame, command, kind } = undo.plan as UndoPlan;
  return async (runContext, result) => {
    const context = contextIn(frame, runContext);
    await kinds.find(({ key }) => key === kind?.key)?.compensate?.(kind?.plan, context, result, place);
    if (command !== undefined) await runWritten(command, context, lookupIn(frame, runContext));
  };
}
