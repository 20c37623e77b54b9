import { basename, dirname, extname, resolve } from 'node:path';
import { type Document, InputError, parseJson, parseYaml, readText, refuseProblems, validate } from '#config';
import { treePath, type WorkspacePaths } from '#disk';
import { checkInputs } from '../fields/inputs';
import { checkFields, taskFields } from '../fields/schemas';
import { foreachFields } from './foreach';
import { checkKinds, kinds } from '../kinds';
import type { Loader } from '../kinds/kind';
import { documentOf, loadModule } from '../modules/load';
import { checkForeach, checkNeeds, checkReferences, checkSettings } from './consistency';
import type { CheckEntry, Definition, TaskEntry } from './definition';
import { entriesOf } from './entries';
import { joinOwnedChecks } from './owned-checks';
import { MAX_TASKS, outlineSchema } from './schema';

const MAX_NESTING = 8;

type Home = Pick<WorkspacePaths, 'workspace'>;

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
  const tasks = entriesOf<TaskEntry['spec']>(
    document,
    'tasks',
    written.tasks,
    kinds,
    { ...taskFields, ...foreachFields },
    problems,
  );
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
    ...checkForeach(definition),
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
