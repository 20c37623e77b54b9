import type { WorkspacePaths } from '#disk';
import { showProgress } from '#report';
import { oneLine, styleFor } from '#terminal';

/**
 * As for a workflow, but a log gets no line for the end of a step. The engine takes a stage that found
 * errors for a task that succeeded, and the line would say "ok".
 */
export function showStages(
  stream: NodeJS.WriteStream,
  place: WorkspacePaths,
): ReturnType<typeof showProgress> {
  const progress = showProgress(stream, place);
  if (styleFor(stream).terminal) return progress;
  return {
    ...progress,
    onEvent: (event) =>
      void (event.type === 'task-started' && stream.write(`start   ${oneLine(event.task)}\n`)),
  };
}
