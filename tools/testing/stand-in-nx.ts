// As much of Nx as our workflow targets need, in the test's own process: our real inference and executors, and a
// cache that hashes a target's inputs. What Nx itself does is tested in e2e/.
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import picomatch from 'picomatch';
import { isFile } from '#disk';
import { preTasksExecution } from '../../packages/plugin/src/before-tasks';
import { executorsFor } from '../../packages/plugin/src/executors/perform';
import { targetsFor } from '../../packages/plugin/src/inference/targets';
import { asIfAlone } from './in-process';
import { type Contents, Sandbox } from './sandbox';

jest.mock('../../packages/checks/src/nx/start', () => ({
  ...jest.requireActual('../../packages/checks/src/nx/start'),
  startNx: (...args) => mockStartNx(...args),
}));

const TARGET = 'agent-workflow';
const workspaces = new Map<string, StandInWorkspace>();

async function mockStartNx([, ...flags], { workspace, context, env }) {
  const given = Object.entries({ ...context.env, ...env }).filter(([, value]) => value !== undefined);
  const { status, text } = await workspaces.get(workspace).runWith(Object.fromEntries(given), flags);
  return { exitCode: status, output: text };
}

/** The files of projects that are named by their folders. Each has a workflow, and needs the projects in `needs`. */
export function projects(workflows: Record<string, object>, needs: Record<string, string[]> = {}): Contents {
  return Object.fromEntries(
    Object.entries(workflows).flatMap(([name, workflow]) => [
      [`${name}/project.json`, { name, implicitDependencies: needs[name] }],
      [`${name}/${TARGET}.yaml`, workflow],
    ]),
  );
}

export class StandInWorkspace extends Sandbox {
  /** Two workspaces that share it are two machines with one remote cache. */
  cache = join(this.top, 'cache');

  constructor(files: Contents) {
    super({ '.gitignore': 'node_modules\ndist\n', 'nx.json': {}, ...files });
    this.sh('git init -q && git add -A && git commit -qm start');
    workspaces.set(this.root, this);
  }

  /** `nx run-many -t agent-workflow`. A flag's value follows an equals sign. */
  runMany(...flags: string[]) {
    return this.runWith(this.env, flags);
  }

  /** Fails the test with the output unless the command succeeds. */
  async passes(...flags: string[]): Promise<string> {
    const { status, text } = await this.runMany(...flags);
    if (status !== 0) throw new Error(text);
    return text;
  }

  async runWith(env: NodeJS.ProcessEnv, flags: string[]) {
    const { value, text } = await asIfAlone({ cwd: this.root, env }, () => this.runTasks(flags));
    return { status: value, text };
  }

  private async runTasks(flags: string[]): Promise<number> {
    const valueOf = (name) => flags.find((flag) => flag.startsWith(`--${name}=`))?.slice(name.length + 3);
    const ours = flags.filter((flag) => !/^--(projects|targets|batch|skip-nx-cache)\b/.test(flag));
    if (flags.includes('--skip-nx-cache')) process.env.NX_SKIP_NX_CACHE = 'true';
    preTasksExecution(undefined, { workspaceRoot: this.root, argv: flags });
    const usesCache = process.env.NX_SKIP_NX_CACHE !== 'true';

    const projectGraph = await this.readGraph();
    const target = valueOf('targets') ?? TARGET;
    const names = valueOf('projects')?.split(',') ?? Object.keys(projectGraph.nodes);
    const all = names.map((project) => {
      const { cache, outputs = [], inputs, options } = projectGraph.nodes[project].data.targets[target];
      const stored =
        cache && usesCache && join(this.cache, this.hash(project, projectGraph, inputs, [target, ours]));
      const folder = outputs[0]?.replace('{workspaceRoot}', this.root);
      const overrides = { __overrides_unparsed__: ours };
      const task = { id: `${project}:${target}`, target: { project, target }, cache, outputs: [], overrides };
      return { task, stored, folder, options: { ...options, ...optionsOf(ours) } };
    });

    const hits = all.filter(({ stored }) => stored && existsSync(stored));
    for (const { stored, folder } of hits) cpSync(stored, folder, { recursive: true });
    const due = all.filter((one) => !hits.includes(one));
    const byId = (pick) => Object.fromEntries(due.map((one) => [one.task.id, pick(one)]));
    const taskGraph = { tasks: byId(({ task }) => task), dependencies: {} };
    const context = { root: this.root, projectGraph, taskGraph, nxJsonConfiguration: {} };
    const { batch } = executorsFor({ proposeOnly: target.endsWith('-patch') });

    let status = 0;
    for await (const { task, result } of batch(
      taskGraph,
      byId(({ options }) => options),
      {},
      context,
    )) {
      const { stored, folder } = due.find((one) => one.task.id === task);
      process.stdout.write(result.terminalOutput);
      if (!result.success) status = 1;
      else if (stored && existsSync(folder)) cpSync(folder, stored, { recursive: true });
    }
    return status;
  }

  private async readGraph() {
    const graph = { nodes: {}, dependencies: {} };
    const around = { workspaceRoot: this.root, patchSuffix: '-patch', loaded: new Map() };
    for (const file of this.listFiles().filter((path) => path.endsWith('/project.json'))) {
      const root = dirname(file);
      const { name, implicitDependencies = [], targets: own = {} } = JSON.parse(this.read(file));
      const { targets } = await targetsFor({ root, file: `${root}/${TARGET}.yaml`, target: TARGET }, around);
      for (const [target, more] of Object.entries(own)) targets[target] = { ...targets[target], ...more };
      graph.nodes[name] = { data: { root, targets } };
      graph.dependencies[name] = implicitDependencies.map((target) => ({ target }));
    }
    return graph;
  }

  private hash(project: string, { nodes, dependencies }, inputs, more: unknown): string {
    const globs = inputs
      .filter((input) => typeof input === 'string')
      .flatMap((input) =>
        input === '^default'
          ? dependencies[project].map(({ target }) => `${nodes[target].data.root}/**/*`)
          : input.replace('{projectRoot}', nodes[project].data.root).replace('{workspaceRoot}/', ''),
      );
    const isInput = picomatch(globs, { dot: true });
    const files = this.listFiles().filter((file) => isInput(file));
    const contents = files.map((file) => [file, readFileSync(this.path(file), 'latin1')]);
    const values = inputs.map(({ env }) => (env && process.env[env]) || '');
    return createHash('sha256')
      .update(JSON.stringify([project, inputs, contents, values, more]))
      .digest('hex');
  }

  private listFiles(): string[] {
    const listed = this.sh('git ls-files -z --cached --others --exclude-standard').split('\0');
    return listed.filter((file) => file && isFile(this.path(file))).sort();
  }
}

function optionsOf(flags: string[]) {
  const options = { input: [] };
  for (const [, name, value] of flags.map((flag) => /^--([\w-]+)(?:=(.*))?$/s.exec(flag))) {
    const key = name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
    if (key === 'input') options.input.push(value);
    else options[key] = value === 'false' ? false : (value ?? true);
  }
  return options;
}
