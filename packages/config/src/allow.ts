// What the guard lets through, as users write it.
import { z } from 'zod';
import { FINDING_KINDS, isFindingKind } from '#guard';
import { suggest } from './problems';

/** A bare word is taken for a kind, so that a misspelt one is not passed over as a glob. */
export function findAllowFault(given: string): string | undefined {
  if (/[/.*]/.test(given) || isFindingKind(given)) return undefined;
  return `that is no kind of edit.${suggest(given, [...FINDING_KINDS])} For a folder, write ${given}/`;
}

const globs = z.union([z.string().min(1), z.array(z.string().min(1))]);

export const standingAllow = z.array(
  z.union([
    z.string().superRefine((given, context) => {
      const message = findAllowFault(given);
      if (message) context.addIssue({ code: 'custom', message });
    }),
    z.strictObject({
      kind: z.enum(FINDING_KINDS).describe('The kind of edit that the guard lets through.'),
      in: globs.optional().describe("Globs, from the workspace's root. Default: everywhere."),
    }),
  ]),
);
