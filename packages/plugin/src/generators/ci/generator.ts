import { createProjectGraphAsync, formatFiles, logger, readNxJson, type Tree } from '@nx/devkit';
import { configuration, InputError } from '#config';
import { CONFIG_FILE } from '#disk';
import { turnOn } from '../init/generator';
import { configOf } from '../workspace';
import { findAgentNeeds } from './agents';
import { findSetUp } from './set-up';
import { actionsWorkflow, type Setting } from './template';

const FILE = '.github/workflows/knack.yml';

export interface CiOptions {
  publish?: Setting['publish'];
  skipFormat?: boolean;
}

export default async function ci(tree: Tree, { publish = 'none', skipFormat }: CiOptions): Promise<void> {
  if (tree.exists(FILE)) throw new InputError(`${FILE} exists already. Move it away first.`);
  const done = turnOn(tree);
  const { keys, programs } = findAgentNeeds(configuration().readConfig(tree.root));
  const branch = (readNxJson(tree)?.defaultBase ?? 'main').replace(/^origin\//, '');
  const reviews = await findReviews(tree);
  tree.write(FILE, actionsWorkflow({ ...findSetUp(tree), branch, keys, programs, publish, reviews }));
  if (!skipFormat) await formatFiles(tree);

  const notes = [
    'CI now checks the affected projects, and runs "knack heal" if they fail.',
    !configOf(tree).defaultAgent &&
      `With no "defaultAgent" in ${CONFIG_FILE}, only the tools' own fixers and known fixes are tried.`,
    keys.length > 0
      ? `Give the repository these secrets: ${keys.join(', ')}.`
      : 'If your agent needs a key, add it to the step "Heal".',
    publish !== 'none' && 'For CI to run on a published repair, give the repository the secret KNACK_TOKEN.',
  ];
  logger.info([...done, ...notes].filter(Boolean).join('\n'));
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
