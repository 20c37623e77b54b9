import { basename, join } from 'node:path';
import { findProgram } from '#agents';
import {
  type CheckResult,
  commandsOf,
  FORMAT_CHECK,
  projectOf,
  runTargets,
  startNx,
  UNCACHED,
} from '#checks';
import type { TaskContext } from '#core';
import { fixersIn } from '#diagnose';
import { lastProjectGraph } from '#disk';
import { callOf, detectTools, Files, FIX_ORDER } from '#pipeline';
import { findFolderOutsideWrites } from '../ask/hopeless';
import { knownFixes } from './experience';
import { missingPackages } from './missing-packages';
import { stepFor } from '../measure/result-facts';
import type { RepairSettings, RepairStep } from '../step';
import { typescriptFixes } from './typescript-fixes';

const ROOT_SETTINGS = ['nx.json', 'tsconfig.base.json', 'tsconfig.json'];
/** A fixer fails if it leaves an error that it cannot mend. If it is an Nx target, a cache hit would edit nothing. */
const FIXER_OPTIONS = { reject: false, env: UNCACHED };

/** Something to try that needs no agent. The checks decide whether it helped. */
export interface Remedy {
  name: string;
  /** Set if it was learned. It is then held to the same honesty as an agent, and must help to be kept. */
  instinct?: string;
  /** It may help with no edit to the tree. */
  installs?: boolean;
  /** The names of the fixers that it runs, if it stands for several. */
  joined?: string[];
  apply(): Promise<unknown>;
}

type Source = (failure: CheckResult, spec: RepairSettings, step: RepairStep) => Remedy[];

/** Where remedies come from, the cheapest first. */
const SOURCES: Source[] = [missingPackages, namedFixers, typescriptFixes, ownFixers, knownFixes];

export function remediesFor(
  failures: readonly CheckResult[],
  spec: RepairSettings,
  step: RepairStep,
): Remedy[] {
  return SOURCES.flatMap((source) =>
    failures.flatMap((failure) => source(failure, spec, stepFor(failure, step))),
  );
}

/** The next thing to try. Fixers go together, so that ten projects with a fixer each cost one round of checks. */
export function joinFixers(remedies: Remedy[]): Remedy | undefined {
  const [first] = remedies;
  if (!first || first.instinct || first.installs) return first;
  const plain = remedies.filter(({ instinct, installs }) => !instinct && !installs);
  const byName = new Map(plain.map((one) => [one.name, one]));
  // A linter's fixes often need formatting, and never the reverse.
  const isFormatter = ({ name }: Remedy) => Number(/format|prettier/.test(name));
  const fixers = [...byName.values()].sort((a, b) => isFormatter(a) - isFormatter(b));
  return {
    name: first.name,
    joined: fixers.map(({ name }) => name),
    async apply() {
      for (const fixer of fixers) await fixer.apply();
    },
  };
}

function namedFixers(_: CheckResult, { fixers }: RepairSettings, step: RepairStep): Remedy[] {
  return (fixers || []).map((name) => ({
    name,
    apply: () => step.runFixer(name, FIXER_OPTIONS),
  }));
}

/** The check's own command in its writing form; else the project's target for that; else the tool it is set up for. */
function ownFixers(failure: CheckResult, spec: RepairSettings, step: RepairStep): Remedy[] {
  if (spec.fixers !== undefined || findFolderOutsideWrites(failure, step) !== undefined) return [];
  const { cwd, task, diagnosis } = failure;
  const { context, workspace, job } = step;
  if (failure.command === FORMAT_CHECK)
    return [{ name: 'nx format:write', apply: () => formatWithNx(failure, step) }];
  const files = new Files(workspace);
  const where = task ? ` in ${task.project}` : '';
  const remedy = (name: string, ...[command, options]: Parameters<TaskContext['run']>): Remedy => ({
    name: name + where,
    apply: () =>
      context.run(command, {
        cwd,
        ...options,
        ...FIXER_OPTIONS,
        env: { ...options?.env, ...FIXER_OPTIONS.env },
      }),
  });

  const commands = commandsOf(failure, step);
  const rewritten = commands
    .flatMap(({ command, folder }) => fixersIn(command, folder))
    // Behind a launcher such as `uv run`, the program is not on our PATH.
    .filter(({ program, cwd: folder }) => findProgram(program, context.env, folder));
  if (rewritten.length > 0)
    return rewritten.map(({ program, words: [written = program, ...args], cwd: folder }) => {
      const line = [written, ...narrowed(program, args, failure)].join(' ');
      return remedy(line, line, { cwd: folder });
    });

  const script = task ? `nx ${task.target}` : failure.command;
  const stage = FIX_ORDER.find((one) => one === diagnosis?.category || script.startsWith(`nx ${one}`));
  if (!stage) return [];
  const target = [':fix', '-fix', ':write', '-write']
    .map((end) => stage + end)
    .find((name) => job.targets?.includes(name));
  if (target) {
    const ref = { project: projectOf(job, lastProjectGraph(step.place.workspace)), target };
    const site = { workspace, context, env: step.site.env };
    return [
      {
        name: `nx ${target}${where}`,
        apply: () => runTargets([ref], site, { args: ['--skip-nx-cache', '--skip-sync'] }),
      },
    ];
  }

  const uses = detectTools(
    files,
    { name: job.project ?? '', folder: job.folder, targets: {}, holdsOthers: false },
    stage,
  );
  return (Array.isArray(uses) ? uses : []).flatMap((use) => {
    const call =
      use.fix && callOf(use, narrowed(use.tool.name, use.fix, failure), { workspace, folder: job.folder });
    return call && 'command' in call
      ? remedy(call.options.label ?? use.tool.name, call.command, call.options)
      : [];
  });
}

/** Nx also formats `nx.json` and the root's tsconfig, which its check has not asked for. */
async function formatWithNx({ errors }: CheckResult, { context, workspace, job, tree }: RepairStep) {
  const before = tree.takeSnapshot();
  const words = ['format:write', job.base ? `--base=${job.base}` : '--all'];
  await startNx(words, { workspace, context, env: { NX_HEAD: undefined } });
  const unasked = ROOT_SETTINGS.filter((name) => !errors.some(({ path }) => path === name)).map((name) =>
    join(workspace, name),
  );
  const changes = tree.changes(before, tree.takeSnapshot());
  tree.discard(changes.filter(({ path }) => unasked.includes(join(tree.root, path))));
}

/** ESLint would also rewrite files over warnings that fail nothing, and may leave those unformatted. */
function narrowed(program: string, args: string[], { output }: CheckResult): string[] {
  const byWarnings = output.includes('found too many warnings');
  return basename(program) === 'eslint' && !byWarnings && !args.includes('--quiet')
    ? ['--quiet', ...args]
    : args;
}
