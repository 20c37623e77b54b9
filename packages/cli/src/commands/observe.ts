import { configuration, InputError } from '#config';
import { CONFIG_FILE, UsageError } from '#disk';
import {
  analyse,
  type Analysis,
  describeObserver,
  type LearningPaths,
  findLearningPaths,
  observerStatus,
  serve,
  startObserver,
  stopObserver,
  learningPathsOf,
} from '#learning';
import { count, oneLine } from '#terminal';
import { analystOf } from '#workflow';
import type { Flags } from '../console/flags';
import { EXIT, here, printJson, withSignal } from '../console/output';

interface ObserveFlags extends Flags {
  now?: boolean;
  replay?: boolean;
}

export async function observe(action: string | undefined, flags: ObserveFlags): Promise<void> {
  const say = (data: unknown, lines: string[]) =>
    flags.json
      ? printJson(data)
      : void process.stdout.write(lines.map((line) => `${oneLine(line)}\n`).join(''));
  if (action && (flags.now || flags.replay))
    throw new UsageError(`Give either "${action}" or a flag such as --now, and not both.`);
  if (action === 'stop') {
    const pid = await stopObserver(learningPathsOf(here()));
    return say({ stopped: pid !== undefined, pid }, [
      pid ? 'Stopped the observer.' : 'No observer is running.',
    ]);
  }
  const paths = findLearningPaths(here());
  if (!paths) throw new InputError(`Learning is turned off in ${CONFIG_FILE}.`);
  if (action === 'serve')
    return withSignal((signal) =>
      serve(paths, (config) => analystOf(paths, config, { background: true }), signal),
    );
  const { observer } = configuration().readConfig(paths.workspace);
  if (action === 'start') {
    const { pid, started } = await startObserver(paths);
    return say({ pid, started }, [`The observer ${started ? 'runs' : 'runs already'} as process ${pid}.`]);
  }
  if (!flags.now && !flags.replay) {
    const status = observerStatus(paths, observer);
    return say(status, describeObserver(status));
  }
  const analysis = await withSignal((signal) => analyseNow(paths, flags, signal));
  say(analysis, describe(analysis));
}

async function analyseNow(
  paths: LearningPaths,
  { replay }: ObserveFlags,
  signal: AbortSignal,
): Promise<Analysis> {
  const analyst = analystOf(paths, configuration().readConfig(paths.workspace));
  if (replay && !analyst)
    throw new InputError(`--replay needs "observer": { "agent": "..." } in ${CONFIG_FILE}.`);
  const onWait = () => process.stderr.write('Waiting for another analysis to end.\n');
  const analysis = await analyse(paths, { analyst, signal, replay, onWait });
  if (signal.aborted || analysis.model?.fault || analysis.model?.setAside) process.exitCode = EXIT.failed;
  return analysis;
}

function describe({ mined, model, instincts, warning }: Analysis): string[] {
  return [
    `Mined ${count(mined, 'observation')}.${model ? ` The agent analysed ${model.analysed}.` : ''}`,
    ...instincts.map((id) => `Learned: ${id}`),
    model?.refused &&
      `Refused ${count(model.refused, 'proposal')} that the cited observations do not bear out.`,
    model?.setAside &&
      `Set ${count(model.setAside, 'observation')} aside. Retry with: knack observe --replay`,
    model?.fault && `The agent failed, and the rest waits for the next try: ${model.fault}`,
    warning,
  ].flatMap((line) => (line ? String(line) : []));
}
