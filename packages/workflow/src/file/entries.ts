import { z } from 'zod';
import { type Document, type KeyPath, type InputProblem, unknownKey, validate } from '#config';
import type { Kind } from '../kinds/kind';
import type { WorkflowEntry } from './definition';
import { MAX_TASKS } from './schema';

export function entriesOf<Fields extends { id?: string }>(
  document: Document,
  section: 'tasks' | 'verify',
  written: unknown,
  allowed: readonly Kind[],
  common: z.ZodRawShape,
  problems: InputProblem[],
): WorkflowEntry<Fields>[] {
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
): InputProblem[] {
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
