// How Jest and Vitest are told to write just the snapshots that fail.
import { join, posix } from 'node:path';
import {
  commandsOf,
  type ErrorSite,
  findFailuresWith,
  findProject,
  findTarget,
  type KnownResult,
} from '#checks';
import { callsIn } from '#diagnose';
import { describeCommand, optionsOf } from '#disk';
import { type Fixer, FIXER_OPTIONS } from '../state/fixer';
import type { Repair } from '../state/proposal';
import { getLatest, isOfSnapshot, listStaleSnapshots } from '../state/queries';
import type { RepairStep } from '../state/step';
import { readGraph } from '../state/workspace';

const RUNNER = /(?<=^|[\s/])(jest|vitest)(?:\.[cm]?js)?(?: run)?(?=\s|$)/;
const TEST_FILE = /\.(?:test|spec)\.\w+$/;
/** With more, the whole of each file runs. A snapshot that passes stays as it is anyway. */
const MOST_NAMED = 50;

/** One for each check with stale snapshots, if its tool is known. */
export function listUpdates({ state, step, settings, honesty }: Repair): Fixer[] {
  const isRejected = state.rejected?.some(
    (finding) => finding.kind === 'snapshot' && !honesty.allowed.covers(finding),
  );
  if (settings.fixers !== undefined || isRejected) return [];
  const stale = listStaleSnapshots(state);
  return findFailuresWith(stale, getLatest(state).checked).flatMap((failure) => {
    const call = findRunner(failure, step);
    const tool = call && RUNNER.exec(call.command)?.[1];
    if (!call || !tool) return [];
    const errors = failure.errors.filter(isOfSnapshot);
    const line = call.command.replace(
      RUNNER,
      (program) => `${program} ${describeCommand(listArguments(tool, errors))}`,
    );
    const options = { ...FIXER_OPTIONS, cwd: call.folder, env: { ...call.env, ...FIXER_OPTIONS.env } };
    return { name: `${tool} -u`, errors, run: ({ context }) => context.run(line, options) };
  });
}

/** The command line that starts the tool. An executor of Nx has none, so it gets the one that does the same. */
function findRunner(
  failure: KnownResult,
  step: RepairStep,
): { command: string; folder: string; env?: Record<string, string> } | undefined {
  const { task } = failure;
  const graph = readGraph(step);
  const target = task && findTarget(graph, task);
  const { env, jestConfig, configFile } = optionsOf(target, task?.configuration);
  const withConfig = (program: string[], file: unknown) =>
    describeCommand([...program, ...(typeof file === 'string' ? [`--config=${file}`] : [])]);
  if (target?.executor === '@nx/jest:jest')
    return { command: withConfig(['jest'], jestConfig), folder: step.workspace };
  if (/^@nx\/vite(?:st)?:test$/.test(String(target?.executor))) {
    const folder = findProject(graph, task?.project)?.folder ?? '';
    const file = typeof configFile === 'string' ? posix.relative(`/${folder}`, `/${configFile}`) : undefined;
    return { command: withConfig(['vitest', 'run'], file), folder: join(step.workspace, folder) };
  }
  const startsTool = ({ command }: { command: string }) =>
    callsIn(command).some(
      ({ program, args }) =>
        RUNNER.test(program) || (program === 'node' && args.some((word) => RUNNER.test(word))),
    );
  const found = commandsOf(failure, step).findLast(startsTool);
  return found && { ...found, env: env as Record<string, string> | undefined };
}

function listArguments(tool: string, errors: readonly ErrorSite[]): string[] {
  const escape = (text: string) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  const files = new Set(errors.map(({ file = '' }) => posix.basename(file)));
  // An assertion that fails in a helper does not name its test's file.
  const areTests = [...files].every((file) => TEST_FILE.test(file) && !file.startsWith('-'));
  const filters = areTests ? [...files].map((file) => (tool === 'jest' ? escape(file) : file)) : [];
  const titles = new Set(
    errors.map(({ test = '' }) =>
      test
        .split(/ [›>] /)
        .map(escape)
        .join('.{1,3}'),
    ),
  );
  const byName =
    titles.size <= MOST_NAMED && !titles.has('') ? [`--testNamePattern=(${[...titles].join('|')})$`] : [];
  return [...filters, '-u', ...byName];
}
