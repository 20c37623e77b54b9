import { existsSync } from 'node:fs';
import { z } from 'zod';
import { checkInputNames } from '../fields/inputs';
import { scalar, text } from '../fields/schemas';
import type { Definition } from '../file/definition';
import { defineKind } from './kind';

/** These decide how a whole run goes, and ignoring one in silence could lose work. */
const OUTERMOST_ONLY = ['approve', 'ignored', 'worktree'] as const;

/** The nested tasks join the run's own graph, so that one journal covers them. This task stands for their end. */
export const workflowKind = defineKind({
  key: 'workflow',
  fields: {
    workflow: text.describe('Another workflow file, from this one. Its tasks and checks run here.'),
    with: z.record(z.string(), scalar).optional().describe('Its inputs.'),
  },
  describe: ({ workflow }) => workflow,
  async load(spec, loader): Promise<{ files: string[]; nested: Definition }> {
    const file = loader.resolve(spec.workflow);
    const refuse = (message: string) => loader.refuse([{ path: ['workflow'], message }]);
    if (!existsSync(file)) refuse(`${spec.workflow} does not exist. The path starts at this file's folder.`);
    const nested = await loader.workflow(file);
    const misplaced = OUTERMOST_ONLY.find((key) => nested.settings[key]);
    if (misplaced)
      refuse(`${nested.shown} sets "${misplaced}", which only the outermost workflow can. Move it here.`);
    const problems = checkInputNames(nested.settings.inputs, spec.with ?? {}, () => 'Give it under "with".');
    loader.refuse(
      problems.map(({ path, message }) => ({
        path: ['with', ...path],
        message: `in ${nested.shown}, ${message}`,
      })),
    );
    return { files: [], nested };
  },
  execute: () => Promise.resolve({}),
});
