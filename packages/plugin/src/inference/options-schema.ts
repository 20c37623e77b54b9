import { z } from 'zod';
import { DEFAULTS } from './names';

const target = z
  .string()
  .regex(/^[\w][\w.-]*$/, 'a target name may hold only letters, digits, ".", "_" and "-"');

export const schema = z.strictObject({
  targetName: target.default(DEFAULTS.targetName),
  /** False infers no pipeline. */
  pipelineTargetName: z.union([target, z.literal(false)]).default(DEFAULTS.pipelineTargetName),
  benchmarkTargetName: target.default(DEFAULTS.benchmarkTargetName),
  patchSuffix: z
    .string()
    .regex(/^[\w.-]+$/, 'it may hold only letters, digits, ".", "_" and "-"')
    .default(DEFAULTS.patchSuffix),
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

/** The plugin's options in `nx.json`. It is written out, so that the API report shows a change. */
export type PluginOptions = {
  targetName?: string;
  pipelineTargetName?: string | false;
  benchmarkTargetName?: string;
  patchSuffix?: string;
  workflows?: { file: string; projects: string[]; target?: string }[];
};
export type Options = z.output<typeof schema>;
