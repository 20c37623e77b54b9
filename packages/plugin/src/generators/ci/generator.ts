import {
  createProjectGraphAsync,
  formatFiles,
  type GeneratorCallback,
  logger,
  readNxJson,
  type Tree,
} from '@nx/devkit';
import { configuration, InputError } from '#config';
import { CONFIG_FILE } from '#disk';
import { turnOn } from '../init/generator';
import { configOf } from '../workspace';
import { addJobs, findWorkflow, WORKFLOWS_FOLDER } from './add-jobs';
import { findAgentNeeds } from './agents';
import { describeAddedJobs, listNextSteps } from './notes';
import { lockPrograms, writeProgramsManifest } from './programs';
import { findSetUp } from './set-up';
import { renderWorkflow, type Setting } from './template';

const FILE = `${WORKFLOWS_FOLDER}/knack.yml`;

interface CiOptions {
  publish?: Setting['publish'];
  after?: string;
  skipFormat?: boolean;
}

export default async function ci(
  tree: Tree,
  { publish = 'none', after, skipFormat }: CiOptions,
): Promise<GeneratorCallback | undefined> {
  if (tree.exists(FILE)) throw new InputError(`${FILE} exists already. Move it away first.`);
  const hostFile = after === undefined ? undefined : findWorkflow(tree, after);
  const notes = turnOn(tree);
  const setting: Setting = {
    ...findSetUp(tree),
    ...findAgentNeeds(configuration().readConfig(tree.root)),
    branch: (readNxJson(tree)?.defaultBase ?? 'main').replace(/^origin\//, ''),
    reviews: await findReviews(tree),
    publish,
  };
  const { programs } = setting;
  if (programs.length > 0) writeProgramsManifest(tree, programs);
  if (!hostFile) tree.write(FILE, renderWorkflow(setting));
  // Before the repository's own workflow is changed, as Prettier would rewrite all of it.
  if (!skipFormat) await formatFiles(tree);

  if (hostFile) notes.push(...describeAddedJobs(hostFile, addJobs(tree, hostFile, setting), setting));
  else notes.push('CI now checks the affected projects, and runs "knack heal" if they fail.');
  if (!configOf(tree).defaultAgent)
    notes.push(
      `With no "defaultAgent" in ${CONFIG_FILE}, only the tools' own fixers and known fixes are tried.`,
    );
  logger.info([...notes, ...listNextSteps(setting)].join('\n'));
  return programs.length > 0 ? () => lockPrograms(tree.root, programs) : undefined;
}

/** The targets whose workflows can review a branch, as the template "review" can. */
async function findReviews(tree: Tree): Promise<Setting['reviews']> {
  const { nodes } = await createProjectGraphAsync();
  const reviews = new Map<string, string[]>();
  for (const { name, data } of Object.values(nodes)) {
    for (const [target, { executor, options }] of Object.entries(data.targets ?? {})) {
      const { workflow } = Object(options) as { workflow?: string };
      const text = executor === 'nx-knack:agent-workflow' && workflow ? tree.read(workflow, 'utf-8') : '';
      if (/^edits: false/m.test(text ?? '') && text?.includes("inputs.scope == 'branch'"))
        reviews.set(target, [...(reviews.get(target) ?? []), name]);
    }
  }
  // A project may have another workflow under the same target, which must not be run.
  return [...reviews].map(([target, projects]) => ({ target, projects }));
}
