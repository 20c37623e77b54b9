import { z } from 'zod';
import { InputError, validate } from '#config';
import { STAGES } from './plan/project';

const target = z.string().min(1).optional();

const schema = z.strictObject({
  stages: z.array(z.enum(STAGES)).min(1).optional(),
  use: z
    .strictObject({ format: target, lint: target, typecheck: target, test: target, build: target })
    .optional(),
  continue: z.boolean().default(false),
  fix: z.boolean().default(false),
  instincts: z.boolean().default(true),
  /** Only there to be in Nx's hash. */
  version: z.string().optional(),
});

export type PipelineOptions = z.input<typeof schema>;

/** Throws an `InputError` that names the task. */
export function readPipelineOptions(given: unknown, task: string): z.output<typeof schema> {
  const { value, problems } = validate(schema, given);
  if (!problems) return value;
  throw new InputError(problems.map(({ message }) => `In the options of ${task}, ${message}`).join('\n'));
}
