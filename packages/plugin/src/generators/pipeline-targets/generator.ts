import { posix } from 'node:path';
import { createProjectGraphAsync, formatFiles, logger, type Tree } from '@nx/devkit';
import { proposeTargets } from '#pipeline';
import { Files, type Project } from '#stages';
import { oneLine } from '#terminal';
import { projectsOf } from '../../inference/graph';
import { setInJson } from '../edit-file';
import { turnOn } from '../init/generator';
import { pickProject } from '../workspace';

interface PipelineTargetsOptions {
  project?: string;
  skipFormat?: boolean;
}

export default async function pipelineTargets(tree: Tree, options: PipelineTargetsOptions): Promise<void> {
  // The graph, unlike the files, also shows the targets that scripts and other plugins give.
  const projects = projectsOf(await createProjectGraphAsync());
  const chosen =
    options.project === undefined
      ? [...projects.values()]
      : [pickProject([...projects.values()], options.project)];
  const files = new Files(tree.root);
  const lines = turnOn(tree);
  for (const project of chosen) {
    const { targets, notes } = proposeTargets(files, project);
    const added = Object.keys(targets);
    for (const name of added) addTarget(tree, project, name, targets[name]);
    lines.push(
      `${project.name}: added ${added.join(', ') || 'nothing'}`,
      ...notes.map((note) => `  ${note}`),
    );
  }
  if (!options.skipFormat) await formatFiles(tree);
  logger.info(lines.map((line) => oneLine(line)).join('\n'));
}

function addTarget(tree: Tree, { name, folder }: Project, target: string, value: unknown): void {
  const [own, manifest] = [posix.join(folder, 'project.json'), posix.join(folder, 'package.json')];
  if (!tree.exists(own) && tree.exists(manifest))
    return setInJson(tree, manifest, ['nx', 'targets', target], value);
  // Another plugin may have made it a project, from a pyproject.toml for instance.
  if (!tree.exists(own)) tree.write(own, `${JSON.stringify({ name }, null, 2)}\n`);
  setInJson(tree, own, ['targets', target], value);
}
