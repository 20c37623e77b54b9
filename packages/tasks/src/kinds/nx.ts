import { z } from 'zod';
import { InputError } from '#store';
import { nxCommand, nxProgram } from '../commands/nx';
import { runWithRecovery } from '../commands/recovery';
import { renderText } from '../expression/evaluate';
import type { Job } from '../job';
import { oneOrMore, text } from '../workflow/fields';
import { defineKind } from './kind';

export const nxKind = defineKind({
  key: 'nx',
  fields: {
    nx: oneOrMore(text)
      .refine((targets) => targets.length > 0, 'it must name a target')
      .describe(
        'Targets of this project, or "project:target". They run through Nx, with their caches and dependsOn.',
      ),
    args: z.array(z.string()).optional().describe('Passed on to Nx.'),
  },
  describe: ({ nx, args = [] }) => ['nx', nx.join(', '), ...args].join(' '),
  bind(_, { place }) {
    if (!nxProgram(place.workspace))
      throw new InputError(`an "nx" task needs Nx, which is not installed in ${place.workspace}.`);
  },
  async execute({ nx, args = [] }, step) {
    const { lookup, job, context, workspace } = step;
    const [targets = [], extra = []] = [nx, args].map((list) =>
      list.map((written) => renderText(written, lookup)),
    );
    for (const words of invocationsFor(targets, job)) {
      const { command, options } = nxCommand(workspace, [...words, ...extra]);
      await runWithRecovery(() => context.run(command, options), [], step);
    }
    return {};
  },
});

/** One Nx for all targets is quicker, but `run-many` passes in silence over a target that the project lacks. */
function invocationsFor(targets: string[], { project, targets: known = [] }: Job): string[][] {
  if (targets.length > 1 && targets.every((target) => known.includes(target) && !target.includes(','))) {
    return [['run-many', `--targets=${targets.join(',')}`, `--projects=${project}`]];
  }
  return targets.map((target) => {
    if (target.startsWith('-')) throw { message: `"${target}" is not a target` };
    // With no project, Nx goes by the folder.
    return [
      'run',
      project && (known.includes(target) || !target.includes(':')) ? `${project}:${target}` : target,
    ];
  });
}
