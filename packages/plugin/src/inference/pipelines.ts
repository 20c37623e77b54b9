import { posix } from 'node:path';
import type { CreateNodesResult, TargetConfiguration } from '@nx/devkit';
import { type RecordedChecks, version } from '#config';
import { CONFIG_FILE, messageOf, outputFolder } from '#disk';
import {
  type Choices,
  keyFor,
  planStages,
  type Project,
  cacheBusterOfPipeline,
  type KeyedWorkspace,
} from '#stages';
import { type Declared, declaredIn, executorOf } from './declared-targets';
import { folderOf, holdersAmong } from './graph';
import { recordedFor } from './recorded-checks';
import type { Survey } from './survey';
import { ONCE } from './variables';

const EXECUTOR = 'nx-knack:pipeline';

/** Gives the pipeline to each project that has something to check. It reads a few small files of each. */
export function inferPipelines({ matched, files, nxJson, projectAt }: Survey, name: string) {
  const manifests = matched.filter((file) => /(^|\/)(project|package)\.json$/.test(file));
  const found = [...new Map(manifests.map((file) => [posix.dirname(file), file]))].flatMap(([root, file]) => {
    const folder = folderOf(root);
    const known = attempt(() => projectAt(root));
    const declared =
      known && attempt(() => declaredIn(files, folder, nxJson, { [name]: { executor: EXECUTOR } }));
    return known && declared ? [{ root, file, folder, ...known, declared }] : [];
  });
  const holders = holdersAmong(found.map(({ folder }) => folder));
  const overrides = found.flatMap(({ declared: { namedInputs } }) => (namedInputs ? [namedInputs] : []));
  const workspace: KeyedWorkspace = { files, namedInputs: nxJson.namedInputs ?? {}, overrides };
  const others = (nxJson.plugins ?? [])
    .map((entry) => (typeof entry === 'string' ? entry : entry.plugin))
    .filter((plugin) => plugin !== 'nx-knack');

  return found.flatMap(({ root, file, declared, ...rest }): [string, CreateNodesResult][] => {
    if (executorOf(declared.targets[name] ?? {}) !== EXECUTOR) return [];
    const project = { ...rest, ...declared, holdsOthers: holders.has(rest.folder) };
    // The executor validates the file, which would slow every Nx command down here.
    const recorded = attempt(() =>
      recordedFor(files.json<{ checks: RecordedChecks }>(CONFIG_FILE).checks, { ...rest, root }),
    );
    const target = pipelineOf(workspace, { ...project, recorded }, name, others);
    return target ? [[file, { projects: { [root]: { targets: { [name]: target } } } }]] : [];
  });
}

function pipelineOf(
  workspace: KeyedWorkspace,
  project: Project & Declared & Pick<Choices, 'recorded'>,
  name: string,
  otherPlugins: string[],
): TargetConfiguration | undefined {
  const output = `{workspaceRoot}/${outputFolder(project.folder, name)}`;
  const target = (uncached: string | undefined): TargetConfiguration => ({
    executor: EXECUTOR,
    cache: !uncached,
    outputs: [output],
    options: { version: version() },
    configurations: { fix: { fix: true } },
    metadata: {
      description: `Checks format, lint, types and tests.${uncached ? ` Not cached as a whole, because ${uncached}.` : ''}`,
    },
  });
  try {
    const { recorded } = project;
    const { options = {} } = project.targets[name] ?? {};
    const plans = planStages(workspace.files, project, { ...(options as Choices), recorded });
    // Another plugin may give the project a target that is listed.
    const mayHaveMore =
      Object.keys(options).length > 0 || (recorded !== undefined && otherPlugins.length > 0);
    if (plans.every(({ by }) => by === 'nothing') && !mayHaveMore) return undefined;
    const key = keyFor(workspace, project, plans);
    const used = plans.flatMap((plan) =>
      plan.by === 'targets' ? plan.names.map(({ target }) => target) : [],
    );
    const unsure = [name, ...used].find((one) => project.unsure.has(one));
    const uncached =
      key.uncached ??
      (options.fix ? 'it applies fixes' : undefined) ??
      (otherPlugins[0] && `${otherPlugins[0]} may add to its stages what no other plugin can see`) ??
      (unsure && `the target ${unsure} is merged from filters or spreads`);
    // An uncached target has inputs too, because `nx affected` goes by them.
    const inputs = [
      ...key.inputs,
      ...(recorded ? [`{workspaceRoot}/${CONFIG_FILE}`] : []),
      { env: ONCE },
      { env: cacheBusterOfPipeline(project.folder) },
    ] as TargetConfiguration['inputs'];
    return { ...target(uncached), inputs, outputs: [output, ...key.outputs] };
  } catch (error) {
    // The executor meets the same fault, and reports it to whoever runs this one target.
    return target(messageOf(error));
  }
}

/** A manifest that cannot be read is Nx's to report. We must not break a graph that it accepts. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
