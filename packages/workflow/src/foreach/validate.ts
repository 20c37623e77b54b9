import type { InputProblem } from '#config';
import type { Definition } from '../file/definition';
import { REPEATABLE_KINDS } from './fields';

export function checkForeach({ tasks }: Definition): InputProblem[] {
  return tasks.flatMap(({ kind, spec }, index) => {
    const at = (key: string, message: string) => [{ path: ['tasks', index, key], message }];
    if (!spec.foreach) return [];
    if (!REPEATABLE_KINDS.includes(kind.key))
      return at(
        'foreach',
        `"${kind.key}" cannot run for each item. These can: ${REPEATABLE_KINDS.join(', ')}.`,
      );
    if (spec.undo !== undefined)
      return at('undo', 'an item is dropped by taking back its edits, so "foreach" cannot have an "undo".');
    return [];
  });
}
