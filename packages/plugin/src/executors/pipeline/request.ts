import type { ExecutorContext, Task } from '@nx/devkit';
import { dotenvOf } from '#checks';
import { configuration, InputError, type RecordedChecks } from '#config';
import { outputFolder } from '#disk';
import { type Pipeline, readPipelineOptions } from '#pipeline';
import {
  type Choices,
  Files,
  keyFor,
  planFixes,
  planStages,
  type Project,
  type StagePlan,
  whyNotCovered,
  withBuilds,
  type KeyedWorkspace,
} from '#stages';
import { projectsOf } from '../../inference/graph';
import { recordedFor, refuseUnknownChecks } from '../../inference/recorded-checks';
import { ONCE } from '../../inference/variables';
import { dependenciesOf } from '../request';

/** Gives a way to put Nx's tasks in our terms. It throws an `InputError` for one that cannot run as it is. */
export function translator(context: ExecutorContext): (task: Task, options: unknown) => Pipeline {
  const projects = projectsOf(context.projectGraph);
  const files = new Files(context.root);
  const workspace: KeyedWorkspace = {
    files,
    namedInputs: context.nxJsonConfiguration.namedInputs ?? {},
    overrides: [...projects.values()].flatMap(({ namedInputs }) => (namedInputs ? [namedInputs] : [])),
  };

  let checks: { recorded?: RecordedChecks } | undefined;

  return (task, given) => {
    const project = projects.get(task.target.project);
    const target = project?.targets[task.target.target];
    if (!project || !target) throw new InputError(`${task.id} is not in the project graph.`);
    const options = readPipelineOptions(given, task.id);
    checks ??= readChecks(context);
    const { root, tags = [] } = context.projectGraph.nodes[project.name]?.data ?? { root: '' };
    const recorded = recordedFor(checks.recorded, { name: project.name, root, tags });
    const choices = { ...options, recorded };
    const dependencies = [...dependenciesOf(project.name, context.projectGraph)].flatMap(
      (name) => projects.get(name) ?? [],
    );
    const plans = withBuilds(
      files,
      planStages(files, project, choices),
      dependencies,
      context.nxJsonConfiguration.targetDefaults,
    );
    const output = outputFolder(project.folder, task.target.target);

    const fixes = options.fix ? planFixes(files, project, choices) : [];
    const pipeline = {
      project,
      plans,
      fixes,
      continue: options.continue,
      task: task.id,
      instincts: options.instincts,
      output,
      dotenv: dotenvOf(context.root, { folder: project.folder, ...task.target }),
    };
    if (!task.cache || process.env.NX_SKIP_NX_CACHE === 'true' || isRunOnce(target.inputs)) return pipeline;

    // Inference cannot see every target, and anyone can change ours. Nx stores only a pass, so a key that
    // is refused here is never replayed.
    const inferred =
      task.overrides?.stages === undefined
        ? plans
        : planStages(files, project, { ...choices, stages: (target.options as Choices | undefined)?.stages });
    const key = keyFor(workspace, project, inferred);
    const unkeyed = inferred !== plans && !standsFor(inferred, plans, workspace, project);
    key.outputs.push(`{workspaceRoot}/${output}`);
    const why = options.fix ? 'a hit would fix nothing' : whyNotCovered(workspace, project, target, key);
    if (why) {
      throw new InputError(
        `${task.id} has "cache: true", but ${why}. ` +
          `Set "cache": false on ${task.target.target}, in the project or in the targetDefaults of nx.json. Its stages keep their own caches.`,
      );
    }
    const keyed = [
      ...[project, ...dependencies].map(({ folder }) => folder || '.'),
      ...fromRoot(key.inputs),
      ...fromRoot(key.outputs).map((path) => `!${path}`),
    ];
    return { ...pipeline, keyed, unkeyed };
  };
}

function readChecks({ root, projectGraph }: ExecutorContext): { recorded?: RecordedChecks } {
  const { checks } = configuration().readConfig(root);
  const all = Object.values(projectGraph.nodes).map(({ name, data }) => ({
    name,
    root: data.root,
    tags: data.tags ?? [],
    targets: Object.keys(data.targets ?? {}),
  }));
  refuseUnknownChecks(checks, all);
  return { recorded: checks };
}

/** Whether a target's key is right for the stages that `--stages` chose. A hit restores the outputs of all its stages. */
function standsFor(
  inferred: StagePlan[],
  chosen: StagePlan[],
  workspace: KeyedWorkspace,
  project: Project,
): boolean {
  const running = (plans: StagePlan[]) =>
    plans.filter(({ by }) => by !== 'nothing').map(({ stage }) => stage);
  const outputsOf = (plans: StagePlan[]) => keyFor(workspace, project, plans).outputs.length;
  return (
    running(chosen).every((stage) => running(inferred).includes(stage)) &&
    outputsOf(chosen) === outputsOf(inferred)
  );
}

/** The paths and globs that are given from the workspace's root, and stay inside it. */
function fromRoot(entries: readonly unknown[]): string[] {
  return entries.flatMap((entry) => /^\{workspaceRoot\}\/(?!\/|.*\.\.)(.+)/s.exec(String(entry))?.[1] ?? []);
}

function isRunOnce(inputs: readonly unknown[] = []): boolean {
  return !!process.env[ONCE] && inputs.some((input) => (input as { env?: string }).env === ONCE);
}
