import type { z } from 'zod';
import type { TaskContext, TaskOutcome, TaskResult } from '#core';

type Awaitable<T> = T | Promise<T>;

export type OptionsContext<Options> = TaskContext & { readonly options: Options };

/** A task of your own, which a workflow file names with `uses`. */
export interface CustomTask<Options = unknown, RollbackData = unknown> {
  description?: string;
  /** Checks what the workflow gives under `with`, and types `context.options`. */
  options?: z.ZodType<Options>;
  /** It has an effect that nothing can undo, and a rollback must say so. */
  irreversible?: boolean;
  /**
   * False says that it has an effect outside the tree, which a cache hit would not repeat. Its workflow is
   * then never cached.
   */
  cache?: boolean;
  execute(context: OptionsContext<Options>): Awaitable<TaskOutcome<RollbackData> | void>;
  /** Undoes an effect outside the tree. Files are restored without it. */
  rollback?(context: OptionsContext<Options>, result: TaskResult<RollbackData>): Awaitable<void>;
}
