import { z } from 'zod';
import { InputError, validate } from '#store';
import { BENCHMARK_TARGET, PIPELINE_TARGET } from './names';

const target = z
  .string()
  .regex(/^[\w][\w.-]*$/, 'a target name may hold only letters, digits, ".", "_" and "-"');

const schema = z.strictObject({
  targetName: target.default('agent-workflow'),
  /** False infers no pipeline. */
  pipelineTargetName: z.union([target, z.literal(false)]).default(PIPELINE_TARGET),
  benchmarkTargetName: target.default(BENCHMARK_TARGET),
  patchSuffix: z
    .string()
    .regex(/^[\w.-]+$/, 'it may hold only letters, digits, ".", "_" and "-"')
    .default('-patch'),
  workflows: z
    .array(
      z.strictObject({
        file: z.string().min(1),
        projects: z.array(z.string().min(1)).min(1),
        target: target.optional(),
      }),
    )
    .default([]),
});

/** The plugin's options in `nx.json`. */
export type PluginOptions = z.input<typeof schema>;
export type Options = z.output<typeof schema>;

export function readOptions(given: unknown): Options {
  const { value, problems } = validate(schema, given ?? {});
  if (!problems) return value;
  throw new InputError(
    problems.map(({ message }) => `nx.json: in the options of nx-knack, ${message}`).join('\n'),
  );
}
