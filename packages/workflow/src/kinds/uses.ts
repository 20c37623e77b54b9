import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { z } from 'zod';
import { type InputProblem, validate } from '#config';
import { extendContext, type TaskContext } from '#core';
import { treePath, type WorkspacePaths } from '#disk';
import type { CustomTask } from '../custom-task';
import { renderData } from '../expression/evaluate';
import { text } from '../fields/schemas';
import { loadModule } from '../modules/load';
import { defineKind } from './kind';

interface Plan {
  /** From the workspace's root. */
  file: string;
  given: unknown;
}

export const usesKind = defineKind({
  key: 'uses',
  fields: {
    uses: text.describe('A TypeScript or JavaScript file, from this one, whose default export is a task.'),
    with: z.record(z.string(), z.unknown()).optional().describe('Its options.'),
  },
  describe: ({ uses }) => uses,
  async load(spec, loader) {
    const named = loader.resolve(spec.uses);
    const file = [named, `${named}.ts`].findLast(existsSync) ?? named;
    const refuse = (message: string) => loader.refuse([{ path: ['uses'], message }]);
    if (!existsSync(file)) refuse(`${spec.uses} does not exist. The path starts at this file's folder.`);
    const { task, files } = await loadTask(file, loader.home);
    if (typeof task?.execute !== 'function') {
      refuse(
        `${spec.uses} does not export a task. End it with: export default defineTask({ async execute(context) { ... } })`,
      );
    }
    // A value that an expression will give is checked when the task runs.
    const isPending = ({ path }: InputProblem) => {
      const value = path.reduce<unknown>(
        (data, key) =>
          typeof data === 'string' ? data : (Object(data) as Record<PropertyKey, unknown>)[key],
        spec,
      );
      return JSON.stringify(value)?.includes('${{');
    };
    const { problems = [] } = task.options ? validate(task.options, spec.with ?? {}, ['with']) : {};
    loader.refuse(
      problems.filter((problem) => problem.message.startsWith('unknown key') || !isPending(problem)),
    );
    const uncacheable = task.cache === false ? 'says "cache: false"' : undefined;
    return { file, files, task, irreversible: task.irreversible, uncacheable };
  },
  async execute(spec, { context, lookup, loaded }) {
    return (
      (await loaded.task.execute(withOptions(context, loaded.task, renderData(spec.with ?? {}, lookup)))) ??
      {}
    );
  },
  undoPlan(spec, { loaded, lookup, place }): Plan | undefined {
    if (!loaded.task.rollback) return undefined;
    return { file: relative(place.workspace, loaded.file), given: renderData(spec.with ?? {}, lookup) };
  },
  async compensate(plan, context, result, place) {
    const { file, given } = plan as Plan;
    if (!existsSync(resolve(place.workspace, file)))
      throw { message: `${file}, which has its rollback, is gone` };
    const { task } = await loadTask(resolve(place.workspace, file), place);
    await task.rollback?.(withOptions(context, task, given), result);
  },
});

export async function loadTask(file: string, home: Pick<WorkspacePaths, 'workspace'>) {
  const { exported, files } = await loadModule(file, treePath(home.workspace, file) ?? file, home);
  return { task: exported as CustomTask, files };
}

export function withOptions<Options>(
  context: TaskContext,
  { options: schema }: CustomTask<Options>,
  given: unknown,
) {
  const { value, problems } = schema
    ? validate(schema, given, ['with'])
    : { value: given, problems: undefined };
  if (problems) throw { message: problems.map(({ message }) => message).join(' ') };
  return extendContext(context, { options: value as Options });
}
