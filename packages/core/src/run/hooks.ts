import { messageOf } from '#disk';
import type { RunResult } from '../journal/result';
import type { Task, TaskResult } from '../task';

interface RunMoment {
  runId: string;
  workflow: string;
}

export interface HookEvents {
  beforeRun: RunMoment & { phase: 'beforeRun' };
  beforeTask: RunMoment & { phase: 'beforeTask'; task: Task };
  afterTask: RunMoment & { phase: 'afterTask'; task: Task; result: TaskResult };
  afterRun: RunMoment & { phase: 'afterRun'; result: RunResult };
}

export type HookEvent = HookEvents[keyof HookEvents];

/** Watches a run, and cannot change it: what a hook throws becomes a warning. */
export type Hook = { [Phase in keyof HookEvents]?: (event: HookEvents[Phase]) => unknown } & {
  name?: string;
  /** The highest runs first. Default 0. */
  priority?: number;
  condition?(event: HookEvent): boolean | Promise<boolean>;
};

export function byPriority(hooks: readonly Hook[]): Hook[] {
  return hooks.toSorted((a, b) => (b.priority ?? 0) - (a.priority ?? 0));
}

export async function runHooks(hooks: readonly Hook[], event: HookEvent, warn: (message: string) => void) {
  for (const hook of hooks) {
    const handler = hook[event.phase] as ((event: HookEvent) => unknown) | undefined;
    try {
      if (handler && (!hook.condition || (await hook.condition(event)))) await handler.call(hook, event);
    } catch (error) {
      warn(`The ${event.phase} hook${hook.name ? ` "${hook.name}"` : ''} failed: ${messageOf(error)}`);
    }
  }
}
