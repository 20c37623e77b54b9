import { z } from 'zod';
import { findNx, planAffected } from '#checks';
import { InputError } from '#config';
import { CONFIG_FILE } from '#disk';
import { oneOrMore, text } from '../fields/schemas';
import { defineKind } from './kind';

const target = text.refine((name) => !/^-|[,\s]/.test(name), 'it is no name of a target');

export const affectedKind = defineKind({
  key: 'affected',
  fields: {
    affected: z
      .union([z.literal(true), oneOrMore(target).refine((all) => all.length > 0, 'it must name a target')])
      .describe(
        "Nx targets, for the projects that the branch and the run's edits affect. With true, the workspace's checks.",
      ),
    all: z.boolean().optional().describe('True checks every project, affected or not.'),
  },
  describe: ({ affected, all }) =>
    `${all ? 'nx run-many' : 'nx affected'}${affected === true ? '' : ` -t ${affected.join(',')}`}`,
  bind({ affected }, { place, config }) {
    if (!findNx(place.workspace))
      throw new InputError(`an "affected" check needs Nx, which is not installed in ${place.workspace}.`);
    return planAffected(affected, config.checks);
  },
  words: () => [CONFIG_FILE],
  check: ({ all }, { bound }) => ({ type: 'affected', plan: bound, all }),
  execute() {
    throw new Error('"affected" is only a check.');
  },
});
