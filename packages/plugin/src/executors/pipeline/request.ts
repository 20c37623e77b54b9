import type { ExecutorContext, Task } from '@nx/devkit';
import { Files, keyFor, outputFolder, planFixes, planStages, whyNotCovered, type Workspace } from '#stages';
import { InputError } from '#store';
import { type Pipeline, readPipelineOptions } from '#tasks';
import { ONCE } from '../../variables';
import { dependenciesOf } from '../request';
import { projectsOf } from './graph';

/** Gives a way to put Nx's tasks in our terms. It throws an `InputError` for one that cannot run as it is. */
export function translator(context: ExecutorContext): (task: Task, options: unknown) => Pipeline {
  const projects = projectsOf(context.projectGraph);
  const files = new Files(context.root);
  const workspace: Workspace = {
    files,
    namedInputs: context.nxJsonConfiguration.namedInputs ?? {},
    overrides: [...projects.values()].flatMap(({ namedInputs }) => (namedInputs ? [namedInputs] : [])),
  };

  return (task, given) => {
    const project = projects.get(task.target.project);
    const target = project?.targets[task.target.target];
    if (!project || !target) throw new InputError(`${task.id} is not in the project graph.`);
    const options = readPipelineOptions(given, task.id);
    const plans = planStages(files, project, options);
    const output = outputFolder(project.folder, task.target.target);

    const fixes = options.fix ? planFixes(files, project, options) : [];
    const pipeline = {
      project,
      plans,
      fixes,
      continue: options.continue,
      task: task.id,
      instincts: options.instincts,
      output,
    };
    if (!task.cache || process.env.NX_SKIP_NX_CACHE === 'true' || isRunOnce(target.inputs)) return pipeline;

    // Inference cannot see every target, and anyone can change ours. Nx stores only a pass, so a key that
    // is refused here is never replayed.
    const key = keyFor(workspace, project, plans);
    key.outputs.push(`{workspaceRoot}/${output}`);
    const why = options.fix ? 'a hit would fix nothing' : whyNotCovered(workspace, project, target, key);
    if (why) {
      throw new InputError(
        `${task.id} has "cache: true", but ${why}. ` +
          `Set "cache": false on ${task.target.target}, in the project or in the targetDefaults of nx.json. Its stages keep their own caches.`,
      );
    }
    const reached = [project.name, ...dependenciesOf(project.name, context.projectGraph)];
    const keyed = [
      ...reached.map((name) => projects.get(name)?.folder || '.'),
      ...fromRoot(key.inputs),
      ...fromRoot(key.outputs).map((path) => `!${path}`),
    ];
    return { ...pipeline, keyed };
  };
}

/** The paths and globs that are given from the workspace's root, and stay inside it. */
function fromRoot(entries: readonly unknown[]): string[] {
  return entries.flatMap((entry) => /^\{workspaceRoot\}\/(?!\/|.*\.\.)(.+)/s.exec(String(entry))?.[1] ?? []);
}

function isRunOnce(inputs: readonly unknown[] = []): boolean {
  return !!process.env[ONCE] && inputs.some((input) => (input as { env?: string }).env === ONCE);
}
