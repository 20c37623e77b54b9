// How the tool behind a failing check writes its own fixes.
import { basename } from 'node:path';
import { findProgram } from '#agents';
import {
  type CheckResult,
  commandsOf,
  type ErrorSite,
  FORMAT_CHECK,
  projectOf,
  runTargets,
  startNx,
} from '#checks';
import type { CommandResult } from '#core';
import { fixersIn } from '#diagnose';
import { lastProjectGraph } from '#disk';
import { callOf, detectTools, Files, FIX_ORDER } from '#pipeline';
import { findFolderOutsideWrites } from '../brief/hopeless';
import { type Fixer, FIXER_OPTIONS } from '../state/fixer';
import type { RepairStep } from '../state/step';
import { enterProject, toTreePath } from '../state/workspace';

const ROOT_SETTINGS = ['nx.json', 'tsconfig.base.json', 'tsconfig.json'];

/** The check's own command in its writing form; else the project's target for that; else the tool it is set up for. */
export function findFixers(failure: CheckResult, outer: RepairStep): Fixer[] {
  const { task, errors } = failure;
  const step = enterProject(failure, outer);
  if (findFolderOutsideWrites(failure, step) !== undefined) return [];
  if (failure.command === FORMAT_CHECK)
    return [{ name: 'nx format:write', errors, run: (where) => formatWithNx(errors, where) }];

  const rewritten = rewriteCommands(failure, step);
  const fixers = rewritten.length > 0 ? rewritten : findByStage(failure, step);
  return fixers.map(({ name, run }) => ({ name: task ? `${name} in ${task.project}` : name, errors, run }));
}

function rewriteCommands(failure: CheckResult, step: RepairStep): Omit<Fixer, 'errors'>[] {
  return (
    commandsOf(failure, step)
      .flatMap(({ command, folder }) => fixersIn(command, folder))
      // Behind a launcher such as `uv run`, the program is not on our PATH.
      .filter(({ program, cwd }) => findProgram(program, step.context.env, cwd))
      .map(({ program, words: [written = program, ...args], cwd }) => {
        const line = [written, ...narrow(program, args, failure)].join(' ');
        return { name: line, run: ({ context }) => context.run(line, { ...FIXER_OPTIONS, cwd }) };
      })
  );
}

function findByStage(failure: CheckResult, { job, workspace, place }: RepairStep): Omit<Fixer, 'errors'>[] {
  const script = failure.task ? `nx ${failure.task.target}` : failure.command;
  const stage = FIX_ORDER.find(
    (name) => name === failure.diagnosis?.category || script.startsWith(`nx ${name}`),
  );
  if (!stage) return [];
  const target = [':fix', '-fix', ':write', '-write']
    .map((end) => stage + end)
    .find((name) => job.targets?.includes(name));
  if (target) {
    const ref = { project: projectOf(job, lastProjectGraph(place.workspace)), target };
    const run = async ({ site }: RepairStep) =>
      void (await runTargets([ref], site, { args: ['--skip-nx-cache', '--skip-sync'] }));
    return [{ name: `nx ${target}`, run }];
  }

  const project = { name: job.project ?? '', folder: job.folder, targets: {}, holdsOthers: false };
  const uses = detectTools(new Files(workspace), project, stage);
  return (Array.isArray(uses) ? uses : []).flatMap((use) => {
    const findCall = (root: string) => {
      const call =
        use.fix &&
        callOf(use, narrow(use.tool.name, use.fix, failure), { workspace: root, folder: job.folder });
      return call && 'command' in call ? call : undefined;
    };
    const run = async (where: RepairStep) => {
      const call = findCall(where.workspace);
      const env = { ...call?.options.env, ...FIXER_OPTIONS.env };
      return (
        call && where.context.run(call.command, { cwd: failure.cwd, ...call.options, ...FIXER_OPTIONS, env })
      );
    };
    const call = findCall(workspace);
    return call ? { name: call.options.label ?? use.tool.name, run } : [];
  });
}

/** Nx also formats `nx.json` and the root's tsconfig, which its check has not asked for. */
async function formatWithNx(errors: readonly ErrorSite[], step: RepairStep): Promise<CommandResult> {
  const { context, workspace, job, tree } = step;
  const before = tree.takeSnapshot();
  const words = ['format:write', job.base ? `--base=${job.base}` : '--all'];
  const ending = await startNx(words, { workspace, context, env: { NX_HEAD: undefined } });
  const unasked = ROOT_SETTINGS.filter((name) => !errors.some(({ path }) => path === name)).map((name) =>
    toTreePath(name, step),
  );
  tree.discard(tree.changes(before, tree.takeSnapshot()).filter(({ path }) => unasked.includes(path)));
  return ending;
}

/** ESLint would also rewrite files over warnings that fail nothing, and may leave those unformatted. */
function narrow(program: string, args: string[], { output }: CheckResult): string[] {
  const isByWarnings = output.includes('found too many warnings');
  return basename(program) === 'eslint' && !isByWarnings && !args.includes('--quiet')
    ? ['--quiet', ...args]
    : args;
}
