import { detectPackageManager, formatFiles, logger, readNxJson, type Tree } from '@nx/devkit';
import { configuration, InputError, withoutKeys } from '#config';
import { targetOfFile } from '../../inference/names';
import { readOptions } from '../../inference/options';
import { setInJson } from '../edit-file';
import { turnOn } from '../init/generator';
import { templates } from '../workflow/templates';
import { pluginEntry } from '../workspace';
import { actionsWorkflow, type Setting } from './template';

const FILE = '.github/workflows/knack.yml';
const HEAL = '.knack/workflows/ci.workflow.yaml';

export interface CiOptions {
  publish?: Setting['publish'];
  skipFormat?: boolean;
}

export default async function ci(tree: Tree, { publish = 'none', skipFormat }: CiOptions): Promise<void> {
  if (tree.exists(FILE)) throw new InputError(`${FILE} exists already. Move it away first.`);
  const done = turnOn(tree);
  const given = pluginEntry(tree)?.options as object | undefined;
  const { pipelineTargetName: pipeline, targetName, workflows } = readOptions(given);
  if (!pipeline)
    throw new InputError(
      'The job runs the pipeline, which "pipelineTargetName": false in nx.json turns off.',
    );

  const { plugins = [], defaultBase = 'main' } = readNxJson(tree) ?? {};
  if (!tree.exists(HEAL)) tree.write(HEAL, `name: heal\n${templates.heal([pipeline])}`);
  if (!workflows.some(({ file }) => file === HEAL)) {
    const index = plugins.findIndex(
      (entry) => (typeof entry === 'string' ? entry : entry.plugin) === 'nx-knack',
    );
    const options = { ...given, workflows: [...workflows, { file: HEAL, projects: ['*'] }] };
    if (typeof plugins[index] === 'string')
      setInJson(tree, 'nx.json', ['plugins', index], { plugin: 'nx-knack', options });
    else setInJson(tree, 'nx.json', ['plugins', index, 'options'], options);
  }
  const keys = Object.keys(withoutKeys(configuration().readConfig(tree.root)));
  const heal = targetOfFile('ci.workflow.yaml', targetName);
  const branch = defaultBase.replace(/^origin\//, '');
  tree.write(
    FILE,
    actionsWorkflow({
      packageManager: detectPackageManager(tree.root),
      branch,
      pipeline,
      heal,
      keys,
      publish,
    }),
  );
  if (!skipFormat) await formatFiles(tree);
  const secrets =
    keys.length > 0
      ? `Give the repository these secrets: ${keys.join(', ')}.`
      : 'If your agent needs a key, add it to the step "Heal".';
  logger.info(
    [...done, `Every project now has the target ${heal}, which CI runs if ${pipeline} fails.`, secrets].join(
      '\n',
    ),
  );
}
