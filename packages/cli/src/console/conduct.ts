import type { Host } from '#checks';
import { requireRun, type RunResult, trapSignals } from '#core';
import type { WorkspacePaths } from '#disk';
import { editsOf, renderSummary, type RunView, showDiff, showProgress, unifiedDiffOf, viewOf } from '#report';
import { styleFor } from '#terminal';
import type { Flags } from './flags';
import { EXIT, here, printJson } from './output';

export function printView(
  view: RunView,
  { json }: Flags,
  { full = false, stream = process.stdout as NodeJS.WriteStream } = {},
): void {
  const { parts, ...rest } = view;
  if (json) printJson({ ...rest, projects: parts.map(({ steps, runIds, ...part }) => part) });
  else stream.write(renderSummary(view, { style: styleFor(stream), cwd: process.cwd(), full }));
}

/** Does something to a run with progress and signal handling, prints how it ended, and sets the exit code. */
export async function conduct(
  flags: Flags,
  work: (host: Host, place: WorkspacePaths) => Promise<RunResult>,
  goal = 'succeeded',
) {
  const place = here();
  const trap = trapSignals();
  const progress = showProgress(process.stderr, place);
  // What a task prints in this process must not spoil the one JSON value.
  const { write } = process.stdout;
  if (flags.json) process.stdout.write = process.stderr.write.bind(process.stderr);
  let result;
  try {
    result = await work({ signal: trap.signal, onEvent: progress.onEvent, onWait: progress.onWait }, place);
  } finally {
    process.stdout.write = write;
    progress.stop();
    trap.release();
  }
  const run = requireRun(place.stateDir, result.runId);
  const view = viewOf(run);
  if (!flags.json) {
    if (!process.stdout.isTTY) process.stderr.write('\n');
    if (view.status === 'waiting')
      process.stdout.write(
        showDiff(await unifiedDiffOf(run, editsOf(run, 'waiting')), styleFor(process.stdout)),
      );
  }
  process.exitCode = chooseExitCode(view, goal);
  // Bad input is told where it would be if it had been seen before the run.
  printView(view, flags, { stream: process.exitCode === EXIT.usage ? process.stderr : process.stdout });
}

function chooseExitCode({ status, tasks }: RunView, goal: string): number {
  if (status === goal) return EXIT.succeeded;
  if (status === 'waiting') return EXIT.waiting;
  return tasks.some(({ error }) => error?.isBadInput) ? EXIT.usage : EXIT.failed;
}
