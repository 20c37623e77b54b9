import { z } from 'zod';
import { findNx, runPrepared } from '#checks';
import { InputError } from '#config';
import { examineTargets } from '../commands/targets';
import { renderText } from '../expression/evaluate';
import { oneOrMore, text } from '../fields/schemas';
import { defineKind, type Step } from './kind';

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
  scripts: ({ nx }) => nx.map((target) => `nx ${target}`),
  bind(_, { place }) {
    if (!findNx(place.workspace))
      throw new InputError(`an "nx" task needs Nx, which is not installed in ${place.workspace}.`);
  },
  check: (spec, step) => examine(spec, step),
  async execute(spec, step) {
    const { results } = await runPrepared(step.site, () => examine(spec, step, { asTask: true }));
    const failed = results.filter(({ passed }) => !passed);
    if (failed.length === 0) return {};
    const message = `${failed.map(({ command }) => `\`${command}\``).join(' and ')} failed`;
    return { error: { message, digest: failed.map(({ digest }) => digest).join('\n\n') } };
  },
});

function examine(
  { nx, args = [] }: { nx: string[]; args?: string[] },
  step: Step<unknown>,
  { asTask = false } = {},
) {
  const render = (list: string[]) => list.map((written) => renderText(written, step.lookup));
  return examineTargets(render(nx), step, { args: render(args), asTask });
}
