import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { CreateNodesResult, TargetConfiguration } from '@nx/devkit';
import { InputError } from '#config';
import { groupBy } from '#disk';
import { type Inferred, KnownTargets } from './known-targets';
import { isWorkflowFile, targetOfFile } from './names';
import type { Options } from './options-schema';
import { projectMatcher } from './projects';
import type { Survey } from './survey';
import type * as Targets from './targets';

type Assignment = Targets.Assignment;

/** Gives each project the targets of its own workflow files, and of the shared ones that name it. */
export async function assignTargets({ matched, files, projectAt }: Survey, options: Options) {
  const workspaceRoot = files.root;
  const around: Targets.Surroundings = { workspaceRoot, patchSuffix: options.patchSuffix, loaded: new Map() };
  const known = new KnownTargets(workspaceRoot);
  const infer = (assignment: Assignment) =>
    known.get([assignment, options.patchSuffix], () => loadInference().targetsFor(assignment, around));
  const shared = options.workflows.map((entry) => {
    const file = posix.normalize(entry.file.replace(/^\{workspaceRoot\}\//, ''));
    if (!existsSync(join(workspaceRoot, file)))
      throw new InputError(`nx.json: the shared workflow ${file} does not exist.`);
    return {
      file,
      target: entry.target ?? targetOfFile(posix.basename(file), options.targetName),
      matches: projectMatcher(entry.projects),
    };
  });
  const byFolder = groupBy(matched, posix.dirname);

  const results: [string, CreateNodesResult][] = [];
  for (const [root, here] of byFolder) {
    const ownFiles = here.filter((file) => isWorkflowFile(posix.basename(file)));
    const project = ownFiles.length + shared.length > 0 ? projectAt(root) : undefined;
    if (!project) continue;
    const own = ownFiles.map((file) => ({
      root,
      file,
      target: targetOfFile(posix.basename(file), options.targetName),
    }));
    // A project's own file wins over a shared one of the same target.
    const lent = shared.filter(
      ({ target, matches }) => matches({ ...project, root }) && !own.some((one) => one.target === target),
    );
    const assignments = [...own, ...lent.map(({ file, target }) => ({ root, file, target }))];
    if (assignments.length > 0) {
      results.push([
        ownFiles[0] ?? here[0] ?? '',
        { projects: { [root]: { targets: await targetsOf(assignments, infer) } } },
      ]);
    }
  }
  known.save();
  return results;
}

async function targetsOf(
  assignments: Assignment[],
  infer: (assignment: Assignment) => Promise<Inferred['targets']>,
): Promise<Record<string, TargetConfiguration>> {
  const targets = new Map<string, TargetConfiguration>();
  const givers = new Map<string, string>();
  for (const assignment of assignments) {
    for (const [name, target] of Object.entries(await infer(assignment))) {
      const rival = givers.get(name);
      const problem = `${rival} and ${assignment.file} both give the target "${name}". Rename or remove one.`;
      targets.set(
        name,
        rival ? { executor: 'nx-knack:agent-workflow', cache: false, options: { problem } } : target,
      );
      givers.set(name, assignment.file);
    }
  }
  return Object.fromEntries(targets);
}

/** It is needed only for a workflow that has changed. */
function loadInference(): typeof Targets {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('./targets') as typeof Targets;
}
