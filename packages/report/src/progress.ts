import type { Host } from '#checks';
import { requireRun, type RunEvent } from '#core';
import { type WorkspacePaths, readCacheState } from '#disk';
import { formatDuration, labelOf, mark, oneLine, styleFor, withoutCiCommands } from '#terminal';
import { type Origin, remainingMs, usualDurations } from '#work';

const REDRAW_MS = 200;
/** A shorter estimate is noise. */
const WORTH_TELLING_MS = 1500;
/** These take as long as what is broken, or an agent, makes them. An earlier run says nothing of that. */
const UNFORESEEABLE = new Set<string | undefined>(['fix', 'agent', 'foreach']);

/** The start of a run, or of a resume. */
type Start = Extract<RunEvent, { tasks: unknown }>;

interface Followed {
  label: string;
  left: Map<string, Start['tasks'][number]>;
  startedAt: Map<string, number>;
  /** Empty if the run gets no estimate. */
  usual: Map<string, number>;
  /** By task, the latest thing that its agent did. */
  activity: Map<string, string>;
}

/** Shows a run as it goes: one live line on a terminal, and otherwise a line as each task starts and ends. */
export function showProgress(
  stream: NodeJS.WriteStream,
  place: WorkspacePaths,
): Pick<Host, 'onEvent' | 'onWait'> & { stop(): void } {
  const style = styleFor(stream);
  const runs = new Map<string, Followed>();
  const groups = new Set<string>();
  const timer = style.terminal ? setInterval(redraw, REDRAW_MS).unref() : undefined;
  const erase = style.terminal ? '\r\x1b[2K' : '';
  const say = (line: string) => void stream.write(`${erase}${withoutCiCommands(line)}\n`);

  function estimate({ left, usual, startedAt }: Followed): string {
    const tasks = [...left.values()];
    if (usual.size === 0 || tasks.some(({ type }) => UNFORESEEABLE.has(type))) return '';
    const spent = new Map([...startedAt].map(([id, at]) => [id, Date.now() - at]));
    const remaining = remainingMs(tasks, usual, spent);
    return remaining < WORTH_TELLING_MS
      ? ''
      : ` (about ${formatDuration(Math.round(remaining / 1000) * 1000).replace('.0', '')} left)`;
  }

  function redraw(): void {
    const parts = [...runs.values()].flatMap((run) =>
      [...run.startedAt].map(([id, at]) =>
        `${run.label}${nameOf(run, id)} ${formatDuration(Date.now() - at)}${estimate(run)} ${run.activity.get(id) ?? ''}`.trimEnd(),
      ),
    );
    stream.write(
      erase + style.paint('dim', oneLine(parts.join(' | '), Math.max(20, (stream.columns || 80) - 1))),
    );
  }

  function follow(
    event: Start & { runId: string },
    origin: Origin | undefined,
    tasksLeft = event.tasks,
  ): void {
    if (origin?.step === 'invocation') return void groups.add(event.runId);
    // The checks that a fix owns are among a run's last tasks, and depend on what was broken too.
    const hasFix = event.tasks.some(({ type }) => type === 'fix');
    runs.set(event.runId, {
      label: origin?.member && origin.job?.project ? `${origin.job.project}: ` : '',
      left: new Map(tasksLeft.map((task) => [task.id, task])),
      startedAt: new Map(),
      activity: new Map(),
      usual:
        origin?.step === 'work' && !hasFix
          ? usualDurations(readCacheState(place), origin.job)
          : new Map<string, number>(),
    });
  }

  function onEvent(event: RunEvent & { runId: string }): void {
    if (event.type === 'run-started') return follow(event, event.origin as Origin | undefined);
    if (event.type === 'run-resumed') {
      const { state } = requireRun(place.stateDir, event.runId);
      return follow(
        event,
        state.header.origin as Origin | undefined,
        event.tasks.filter(({ id }) => state.results[id]?.status !== 'succeeded'),
      );
    }
    if (groups.has(event.runId)) return;
    const run = runs.get(event.runId);
    const label = run?.label ?? '';
    const name =
      'task' in event && event.task !== undefined ? oneLine(label + nameOf(run, event.task), 100) : '';
    if (event.type === 'task-started' && run) {
      run.startedAt.set(event.task, event.at);
      if (!style.terminal) say(`start   ${name}${estimate(run)}`);
    } else if (event.type === 'task-finished' && run) {
      const { status, metrics } = event.result;
      if (run.startedAt.delete(event.task) && !style.terminal)
        say(`${mark(status, style)} ${name} ${formatDuration(metrics.wallMs)}`);
      run.left.delete(event.task);
    } else if (event.type === 'task-retrying') {
      say(`retry   ${name} in ${formatDuration(event.delayMs)}: ${oneLine(event.error.message, 200)}`);
    } else if (event.type === 'log' && event.task && event.level !== 'warn') {
      // On a terminal an agent's steps, and the counts of items, replace one another in the live line.
      const isPassing = style.terminal && /^(agent|items): /.test(event.message);
      run?.activity.set(event.task, isPassing ? event.message : '');
      if (!isPassing) say(`        ${name}: ${oneLine(event.message, 500)}`);
    } else if (event.type === 'rollback-started' && event.error) {
      say(`undo    ${oneLine(label)}rolling back`);
    } else if (event.type === 'run-ended') {
      runs.delete(event.runId);
    }
  }

  return {
    onEvent,
    onWait: (runId) => say(`Waiting for run ${runId}, which is working in this tree.`),
    stop() {
      clearInterval(timer);
      if (erase) stream.write(erase);
    },
  };
}

function nameOf(run: Followed | undefined, id: string): string {
  return labelOf(run?.left.get(id) ?? { id });
}
