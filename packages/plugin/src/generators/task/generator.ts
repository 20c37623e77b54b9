import { posix } from 'node:path';
import { createProjectGraphAsync, formatFiles, logger, readJson, type Tree } from '@nx/devkit';
import { InputError } from '#config';
import { CONFIG_FILE } from '#disk';
import { turnOn } from '../init/generator';
import { writeWorkflow } from '../workflow/generator';
import { checkName, commandFor, configOf, findProject, workflowFileIn } from '../workspace';
import { appendTask } from './append';
import { taskSource, type TestRunner, testSource } from './templates';

interface TaskOptions {
  name: string;
  project: string;
  kind?: keyof typeof scaffolds;
  workflow?: string;
  skipFormat?: boolean;
}

interface Site {
  tree: Tree;
  name: string;
  project: string;
  root: string;
}

/** The task's own keys, and what the user should know. */
type Scaffold = { fields: Record<string, unknown>; note?: string };

const scaffolds = {
  uses: scaffoldCode,
  run: ({ name }: Site): Scaffold => ({ fields: { run: `echo Running ${name}` } }),
  nx: scaffoldNx,
  async fix(site: Site): Promise<Scaffold> {
    const {
      fields: { nx, ...rest },
      note,
    } = await scaffoldNx(site);
    return { fields: { fix: { nx }, ...rest }, note };
  },
  approve: (): Scaffold => ({
    fields: { approve: 'Keep going?' },
    note: 'The run will wait here until "knack approve".',
  }),
  agent: ({ tree }: Site) =>
    offUnless(
      configOf(tree).defaultAgent !== undefined,
      { agent: 'Say in one sentence what this project does.' },
      'a "defaultAgent"',
    ),
  command: ({ tree, name }: Site) =>
    offUnless(
      Object.values(configOf(tree).commands ?? {}).some(({ run = {} }) => name in run),
      { command: name },
      `a command "${name}"`,
    ),
  workflow({ tree, name, root }: Site): Scaffold {
    const file = `tasks/${name}.yaml`;
    refuseIfThere(tree, posix.join(root, file));
    writeWorkflow(tree, posix.join(root, file), name, { id: 'hello', run: `echo Running ${name}` });
    return { fields: { workflow: `./${file}` } };
  },
};

export default async function task(
  tree: Tree,
  { name, project, kind = 'uses', workflow, skipFormat }: TaskOptions,
): Promise<void> {
  checkName(name);
  if (workflow !== undefined) checkName(workflow);
  const { name: full, root } = findProject(tree, project);
  const done = turnOn(tree);
  const { fields, note } = await scaffolds[kind]({ tree, name, project: full, root });

  const existing = workflowFileIn(tree, root, workflow);
  const file = existing ?? posix.join(root, workflow ? `${workflow}.workflow.yaml` : 'agent-workflow.yaml');
  if (existing) appendTask(tree, file, { id: name, ...fields });
  else writeWorkflow(tree, file, workflow ?? name, { id: name, ...fields });
  if (!skipFormat) await formatFiles(tree);
  logger.info([...done, ...(note ? [note] : []), `Run it: ${commandFor(tree, project, file)}`].join('\n'));
}

function scaffoldCode({ tree, name, root }: Site): Scaffold {
  const has = (pattern: RegExp) => tree.children(root).some((file) => pattern.test(file));
  const manifest = posix.join(root, 'package.json');
  const { type, jest } = tree.exists(manifest)
    ? readJson<{ type?: string; jest?: unknown }>(tree, manifest)
    : {};
  const runner: TestRunner =
    has(/^jest\.config\./) || jest ? 'jest' : has(/^vitest\.config\./) ? 'vitest' : 'node';
  // The configuration that Nx writes for Vitest looks only in `src` and `tests`.
  const [test, path] = {
    jest: [`tasks/${name}.spec.ts`, `./${name}${type === 'module' ? '.js' : ''}`],
    vitest: [`tests/${name}.spec.ts`, `../tasks/${name}${type === 'module' ? '.js' : ''}`],
    node: [`tasks/${name}.test.mjs`, `./${name}.ts`],
  }[runner] as [string, string];

  for (const [file, text] of [
    [`tasks/${name}.ts`, taskSource()],
    [test, testSource(name, path, runner)],
  ] as const) {
    refuseIfThere(tree, posix.join(root, file));
    tree.write(posix.join(root, file), text);
  }
  return {
    fields: { uses: `./tasks/${name}.ts`, with: { name: '${{ project.name }}' } },
    note: runner === 'node' ? `Test it: node --test ${posix.join(root, test)}` : undefined,
  };
}

async function scaffoldNx({ name, project }: Site): Promise<Scaffold> {
  const { nodes } = await createProjectGraphAsync();
  const targets = Object.keys(nodes[project]?.data.targets ?? {});
  const target = [name, 'typecheck', 'lint', 'test', 'build'].find((one) => targets.includes(one));
  if (target) return { fields: { nx: target } };
  return {
    fields: { nx: name, if: false },
    note: `${project} has no target "${name}" yet. Add it, then remove the task's "if: false".`,
  };
}

function offUnless(ready: boolean, fields: Scaffold['fields'], missing: string): Scaffold {
  return ready
    ? { fields }
    : {
        fields: { ...fields, if: false },
        note: `Add ${missing} to ${CONFIG_FILE}, then remove the task's "if: false".`,
      };
}

function refuseIfThere(tree: Tree, file: string): void {
  if (tree.exists(file)) throw new InputError(`${file} exists already. Choose another name.`);
}
