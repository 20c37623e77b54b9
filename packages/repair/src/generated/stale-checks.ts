// What a check that has found stale files wants to have run.
import { posix } from 'node:path';
import { type CheckResult, commandsOf } from '#checks';
import { callsIn, programsIn, scriptNamesIn } from '#diagnose';
import { describeCommand, readIfFile } from '#disk';
import { FIXER_OPTIONS } from '../state/fixer';
import type { RepairStep } from '../state/step';
import { GENERATES, NO_GENERATOR, RISKY } from './marks';
import { type Generator, isAdvised, type Script } from './scripts';

const STALE =
  /stale|out.?of.?(?:date|sync)|outdated|not (?:up.to.date|in sync)|regenerat|\bdiffers?\b|^diff /im;
const OF_PURPOSE = /^(?:check|verify|validate|update|sync|write|build|(?:re)?gen(?:erate)?)$/;

export function findAskedFor(
  failure: CheckResult,
  writers: readonly Script[],
  step: RepairStep,
): Generator[] {
  const saysStale = STALE.test(failure.output);
  const script =
    writers.find((writer) => isAdvised(writer, failure.output)) ??
    (saysStale ? findTwin(failure, writers) : undefined);
  const found = script || !saysStale ? [script ?? []].flat() : findWritingForms(failure, step);
  return found.map((generator) => ({ ...generator, isAskedFor: true }));
}

/** As `update-docs` is of `check-docs`. */
function findTwin({ command, cwd, task }: CheckResult, writers: readonly Script[]): Script | undefined {
  const getTopic = (key: string) => String(key.split(/[:_-]/).filter((word) => !OF_PURPOSE.test(word)));
  const keys = [...(task ? [task.target] : []), ...scriptNamesIn(command, cwd).map(({ name }) => name)];
  const checks = keys.filter(
    (key) => /check|verify|validate/.test(key) && (getTopic(key) !== '' || GENERATES.test(key)),
  );
  return writers.find(({ key }) => checks.some((check) => getTopic(check) === getTopic(key)));
}

/** A program of the workspace that is told to `--check` its files writes them when it is not. */
function findWritingForms(failure: CheckResult, step: RepairStep): Generator[] {
  const calls = commandsOf(failure, step).flatMap(({ command, folder }) => callsIn(command, folder));
  return calls.flatMap(({ path, args, cwd }) => {
    const line = describeCommand([path, ...args.filter((word) => word !== '--check')]);
    const [program] = args.indexOf('--check') > 0 ? programsIn(line, cwd) : [];
    if (!program || program.includes('node_modules') || !readIfFile(program)?.includes('writeFile'))
      return [];
    if ([NO_GENERATOR, RISKY].some((words) => words.test(posix.basename(program)))) return [];
    return {
      name: line,
      listPrograms: () => [program],
      run: ({ context }) => context.run(line, { ...FIXER_OPTIONS, cwd }),
    };
  });
}
