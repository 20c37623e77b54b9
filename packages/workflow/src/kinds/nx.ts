import { z } from 'zod';
import {
  checkWithoutIgnoredEdits,
  describeResults,
  findNx,
  hasFailed,
  listUnpassed,
  readRefs,
  runNamedTargets,
  runPrepared,
  updateResults,
} from '#checks';
import { InputError } from '#config';
import type { Environment } from '#core';
import { isCalledForEdits } from '../commands/called-for-edits';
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
  check: (spec, step) => ({ type: 'targets', ...render(spec, step) }),
  async execute(spec, step) {
    const { site } = step;
    const { names, args } = render(spec, step);
    const edits = readRefs(names, site).some((ref) => isCalledForEdits(ref, args, site));
    const flags = edits ? ['--skip-nx-cache', ...args] : args;
    const run = async (env?: Environment) => {
      const withEnv = { ...site, env: { ...site.env, ...env } };
      return updateResults([], (await runNamedTargets(names, flags, withEnv)).flat());
    };
    const { results } = await runPrepared(site, () => (edits ? run() : checkWithoutIgnoredEdits(site, run)));
    const unpassed = listUnpassed(results);
    if (unpassed.length === 0) return {};
    const commands = unpassed.filter(hasFailed).map(({ command }) => `\`${command}\``);
    return { error: { message: `${commands.join(' and ')} failed`, digest: describeResults(unpassed) } };
  },
});

function render({ nx, args = [] }: { nx: string[]; args?: string[] }, { lookup }: Step<unknown>) {
  const renderAll = (list: string[]) => list.map((written) => renderText(written, lookup));
  return { names: renderAll(nx), args: renderAll(args) };
}
