import { join, posix } from 'node:path';
import type { TargetConfiguration } from '@nx/devkit';
import { cacheBusterVariable, keyPartsOf } from '#batch';
import { configuration, InputError, version } from '#config';
import { CONFIG_FILE, isWithin, outputFolder } from '#disk';
import { agentsOf, type Definition, loadWorkflow, whyUncached } from '#workflow';
import type { Inferred } from './known-targets';
import { BASE_COMMIT, DRY_RUN, NAMED_FILES } from './variables';

/** Checks read these though no project names them. */
const ROOT_CONFIGS = [
  'tsconfig*.json',
  '*.config.*',
  'jest.preset.*',
  '.eslintrc*',
  '.prettierrc*',
  'biome.json*',
];

export interface Assignment {
  /** The project's root; '.' at the top of the workspace. */
  root: string;
  file: string;
  target: string;
}

export interface Surroundings {
  workspaceRoot: string;
  patchSuffix: string;
  /** A shared workflow is loaded once. */
  loaded: Map<string, Promise<Definition>>;
}

/** The targets that one workflow gives one project. A faulty file gives a target that says so, and breaks no graph. */
export async function targetsFor(
  { root, file, target }: Assignment,
  around: Surroundings,
): Promise<Inferred> {
  const { workspaceRoot: workspace, loaded, patchSuffix } = around;
  const plain = { executor: 'nx-knack:agent-workflow', cache: false, options: { workflow: file } };
  try {
    const loading = loaded.get(file) ?? loadWorkflow(join(workspace, file), { workspace });
    loaded.set(file, loading);
    const definition = await loading;
    const folder = root === '.' ? '' : root;
    const config = configuration().readConfig(workspace);
    const parts = keyPartsOf(definition, folder, { workspace }, config);
    const restsOn = [...parts.candidates, CONFIG_FILE];
    const description = definition.settings.description ?? `Runs the workflow "${definition.name}".`;
    // An uncached target has inputs too, because `nx affected` goes by them.
    const main = { ...plain, inputs: inputsOf(parts, { folder, file }), metadata: { description } };
    if (whyUncached(definition, agentsOf({ definition, config })))
      return { targets: { [target]: main }, restsOn };

    const cached = (name: string) => ({
      ...main,
      cache: true,
      outputs: [`{workspaceRoot}/${outputFolder(folder, name)}`],
      options: { workflow: file, version: version() },
    });
    if (definition.settings.edits === false) return { targets: { [target]: cached(target) }, restsOn };
    const patchTarget = target + patchSuffix;
    const targets = {
      [target]: { ...main, options: { workflow: file, patchTarget } },
      [patchTarget]: {
        ...cached(patchTarget),
        executor: 'nx-knack:agent-workflow-patch',
        metadata: {
          description: `Proposes the edits of "${definition.name}" as a patch, and does not apply them.`,
        },
      },
    };
    return { targets, restsOn };
  } catch (error) {
    if (error instanceof InputError) return { targets: { [target]: plain } };
    throw error;
  }
}

function inputsOf(
  { files, patterns, env, readsBase, checksAll }: ReturnType<typeof keyPartsOf>,
  job: { folder: string; file: string },
): TargetConfiguration['inputs'] {
  const elsewhere = (path: string) => !isWithin(job.folder, path);
  const globs = patterns
    // To Nx, a project at the root does not hold the files of the others.
    .filter(({ base }) => elsewhere(base) || (base === '' && checksAll))
    .flatMap(({ base, glob }) => {
      const path = posix.join(base, glob ?? '');
      return path === '.' ? ['**/*'] : [path, `${path}/**/*`];
    });
  const shared = [...files.filter(elsewhere), ...globs, ...ROOT_CONFIGS];
  const variables = [
    ...env,
    ...(readsBase ? [BASE_COMMIT] : []),
    cacheBusterVariable(job),
    DRY_RUN,
    NAMED_FILES,
  ];
  return [
    // A workspace may have narrowed "default", and a workflow can read any file of its project.
    '{projectRoot}/**/*',
    'default',
    '^default',
    ...[...new Set(shared)].map((path) => `{workspaceRoot}/${path}`),
    ...variables.map((name) => ({ env: name })),
  ];
}
