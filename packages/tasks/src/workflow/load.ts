import { basename, dirname, extname, resolve } from 'node:path';
import { z } from 'zod';
import { checkGraph, describeGraphProblem, treePath } from '#core';
import {
  type Document,
  InputError,
  type KeyPath,
  parseJson,
  type Place,
  type Problem,
  readText,
  refuseProblems,
  suggest,
  unknownKey,
  validate,
} from '#store';
import { checkKinds, kinds } from '../kinds';
import type { Kind, Loader } from '../kinds/kind';
import type { CheckEntry, Definition, Entry, TaskEntry } from './definition';
import { checkFields, taskFields } from './fields';
import { checkInputs } from './inputs';
import { documentOf, loadModule } from './module';
import { joinOwnedChecks } from './owned-checks';
import { checkExpressions } from './references';
import { MAX_TASKS, outlineSchema } from './schema';
import { parseYaml } from './yaml';

const MAX_NESTING = 8;

type Home = Pick<Place, 'workspace'>;

/** Throws an `InputError` that names each fault with its line. Nothing has run by then. */
export function loadWorkflow(file: string, home: Home): Promise<Definition> {
  return load(file, home, [], { tasks: 0 });
}

async function load(
  file: string,
  home: Home,
  outer: string[],
  counted: { tasks: number },
): Promise<Definition> {
  const { document, imports } = await read(file, home);
  const { value, problems = [] } = validate(outlineSchema, document.data);
  const written = Object(document.data) as { tasks?: unknown; verify?: unknown };
  const tasks = entriesOf<TaskEntry['spec']>(document, 'tasks', written.tasks, kinds, taskFields, problems);
  const verify = entriesOf<CheckEntry['spec']>(
    document,
    'verify',
    written.verify,
    checkKinds,
    checkFields,
    problems,
  );
  counted.tasks += tasks.length;
  if (counted.tasks > MAX_TASKS)
    problems.push({
      path: ['tasks'],
      message: `with what it nests, a workflow may have ${MAX_TASKS} tasks.`,
    });
  refuseProblems(document, problems);

  const { tasks: _tasks, verify: _verify, ...settings } = value as NonNullable<typeof value>;
  const definition: Definition = {
    file,
    shown: document.name,
    name: settings.name ?? basename(file).replace(/(\.workflow)?\.\w+$/, ''),
    imports,
    lineOf: document.lineOf,
    settings,
    tasks: tasks.map((task, index) =>
      Object.assign(task, {
        needs: task.spec.needs ?? tasks.slice(Math.max(0, index - 1), index).map(({ id }) => id),
      }),
    ),
    verify,
    references: [],
  };
  refuseProblems(document, checkNeeds(definition));
  refuseProblems(document, [
    ...checkInputs(settings.inputs),
    ...checkReferences(definition),
    ...checkSettings(definition),
  ]);

  for (const [index, task] of definition.tasks.entries()) {
    const refuse: Loader['refuse'] = (found) =>
      refuseProblems(
        document,
        found.map(({ path, message }) => ({ path: ['tasks', index, ...path], message })),
      );
    const loader: Loader = {
      home,
      refuse,
      resolve: (path) => resolve(dirname(file), path),
      workflow(nested) {
        const chain = [...outer, file];
        const fault = chain.includes(nested)
          ? 'a workflow cannot nest itself.'
          : chain.length > MAX_NESTING && `workflows nest at most ${MAX_NESTING} deep.`;
        if (fault) refuse([{ path: ['workflow'], message: fault }]);
        return load(nested, home, chain, counted);
      },
    };
    task.loaded = await task.kind.load?.(task.spec, loader);
  }
  joinOwnedChecks(definition);
  return definition;
}

async function read(file: string, home: Home): Promise<{ document: Document; imports: string[] }> {
  const name = treePath(home.workspace, file) || file;
  const text = readText(file, name);
  const extension = extname(file).toLowerCase();
  if (/^\.ya?ml$/.test(extension)) return { document: parseYaml(text, name), imports: [file] };
  if (extension === '.json') return { document: parseJson(text, name), imports: [file] };
  if (!/^\.[cm]?[jt]s$/.test(extension))
    throw new InputError(`${name}: a workflow file ends in .yaml, .yml, .json or .ts.`);
  const module = await loadModule(file, name, home);
  return { document: documentOf(module, text, name), imports: module.files };
}

function entriesOf<Fields extends { id?: string }>(
  document: Document,
  section: 'tasks' | 'verify',
  written: unknown,
  allowed: readonly Kind[],
  common: z.ZodRawShape,
  problems: Problem[],
): Entry<Fields>[] {
  const schemas = new Map(allowed.map((kind) => [kind, z.strictObject({ ...common, ...kind.fields })]));
  const items: unknown[] = Array.isArray(written) && written.length <= MAX_TASKS ? written : [];
  return items.flatMap((item, index) => {
    if (typeof item !== 'object' || item === null || Array.isArray(item)) return [];
    const path = [section, index];
    const [kind, second] = allowed.filter(({ key }) => key in item);
    const schema = kind && !second ? schemas.get(kind) : undefined;
    const result = schema
      ? validate(schema, item, path)
      : { problems: kindProblems(item, path, allowed, common) };
    problems.push(...(result.problems ?? []));
    if (!kind || result.problems) return [];
    const spec = result.value as Fields;
    const id = spec.id ?? `verify-${index + 1}`;
    return {
      id,
      kind,
      spec,
      get place() {
        return `${document.name}:${document.lineOf(path)}`;
      },
    };
  });
}

function kindProblems(
  item: object,
  path: KeyPath,
  allowed: readonly Kind[],
  common: z.ZodRawShape,
): Problem[] {
  const keys = allowed.map(({ key }) => key);
  const [first, second] = Object.keys(item).filter((key) => keys.includes(key));
  if (second)
    return [
      {
        path: [...path, second],
        message: `"${first}" and "${second}" are two kinds of task. Make them two entries.`,
      },
    ];
  const known = [...keys, ...Object.keys(common), ...allowed.flatMap(({ fields }) => Object.keys(fields))];
  const unknown = Object.keys(item).filter((key) => !known.includes(key));
  if (unknown.length === 0)
    return [{ path, message: `this entry does not say what to do. Give it one of: ${keys.join(', ')}.` }];
  return unknown.map((key) => ({
    path: [...path, key],
    message: unknownKey(key, [...keys, ...Object.keys(common)]),
  }));
}

function checkNeeds({ tasks, verify }: Definition): Problem[] {
  const ids = tasks.map(({ id }) => id);
  return checkGraph([...tasks, ...verify]).map((problem) => {
    const at =
      problem.index < tasks.length ? ['tasks', problem.index] : ['verify', problem.index - tasks.length];
    const hint =
      problem.kind === 'unknown-need'
        ? suggest(
            problem.need,
            ids.filter((id) => id !== problem.id),
          )
        : '';
    const implied =
      problem.kind === 'cycle' && tasks.some(({ id, spec }) => problem.cycle.includes(id) && !spec.needs);
    const message = `${describeGraphProblem(problem)}${hint}${implied ? ' A task with no "needs" follows the one above it.' : ''}`;
    return { path: [...at, problem.kind === 'duplicate-id' ? 'id' : 'needs'], message };
  });
}

function checkReferences({ tasks, verify, settings, references }: Definition): Problem[] {
  const visible = { inputs: Object.keys(settings.inputs ?? {}), allTasks: tasks.map(({ id }) => id) };
  const needsOf = new Map(tasks.map(({ id, needs }) => [id, needs]));
  const precedes = (later: string) => (earlier: string) => {
    const reached = new Set(needsOf.get(later));
    for (const id of reached) {
      if (id === earlier) return true;
      for (const need of needsOf.get(id) ?? []) reached.add(need);
    }
    return false;
  };
  const { env, worktree, writes, ignored, cache, outputs } = settings;
  return [
    ...tasks.flatMap(({ id, kind, spec: { undo, ...spec } }, index) => {
      // What a task's checks are given must also be known where the edits are only applied.
      const checking = kind.checks
        ? { [kind.key]: Reflect.get(spec, kind.key) as unknown, env: spec.env, cwd: spec.cwd }
        : {};
      const earlier = precedes(id);
      const ownToo = (task: string) => task === id || earlier(task);
      return [
        ...checkExpressions(spec, ['tasks', index], { ...visible, precedes: earlier }, references),
        ...checkExpressions(checking, ['tasks', index], visible, []).filter(({ message }) =>
          message.includes('cannot be used here'),
        ),
        ...checkExpressions({ undo }, ['tasks', index], { ...visible, precedes: ownToo }, references),
      ];
    }),
    ...verify.flatMap(({ spec }, index) => checkExpressions(spec, ['verify', index], visible, references)),
    ...checkExpressions({ env, worktree, writes, ignored, cache }, [], visible, references),
    ...checkExpressions({ outputs }, [], { ...visible, precedes: () => true }, references),
  ];
}

function checkSettings({ settings }: Definition): Problem[] {
  const pointless =
    settings.edits === false ? (['approve', 'writes'] as const).filter((key) => settings[key]) : [];
  return pointless.map((key) => ({
    path: [key],
    message: `"${key}" is about edits, and this workflow says "edits: false". Remove one.`,
  }));
}
