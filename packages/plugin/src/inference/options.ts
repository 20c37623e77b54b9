import { InputError, validate } from '#config';
import { DEFAULTS } from './names';
import type * as Schema from './options-schema';

/** Every Nx command reads these, so zod is loaded only if there are any. */
export function readOptions(given: unknown): Schema.Options {
  if (JSON.stringify(given ?? {}) === '{}') return { ...DEFAULTS, workflows: [] };
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { value, problems } = validate((require('./options-schema') as typeof Schema).schema, given);
  if (!problems) return value;
  throw new InputError(
    problems.map(({ message }) => `nx.json: in the options of nx-knack, ${message}`).join('\n'),
  );
}
