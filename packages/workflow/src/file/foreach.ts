import { z } from 'zod';
import { checkFields, oneOrMore, scalar, text } from '../fields/schemas';
import { commandKind } from '../kinds/command';
import { nxKind } from '../kinds/nx';
import { runKind } from '../kinds/run';

export const MAX_ITEMS = 10_000;

const { timeout, env, cwd } = checkFields;
const check = z
  .strictObject({ ...runKind.fields, ...nxKind.fields, ...commandKind.fields, timeout, env, cwd })
  .partial()
  .refine(
    ({ run, nx, command }) => [run, nx, command].filter((one) => one !== undefined).length === 1,
    'a check needs exactly one of "run", "nx" and "command"',
  );

const foreach = z
  .strictObject({
    files: oneOrMore(text).optional().describe("Globs, from the project's root. Each file is an item."),
    changed: oneOrMore(text).optional().describe('The same, for the files that the branch has changed.'),
    items: z
      .union([z.string(), z.array(scalar).max(MAX_ITEMS)])
      .optional()
      .describe('A list, or an expression that gives a JSON list or one item on each line.'),
    verify: z.array(check).optional().describe('The checks of one item. If one fails, the item is dropped.'),
    writes: oneOrMore(text)
      .optional()
      .describe(
        "The files and folders, from the project's root, that one item may change. Items then run side by side.",
      ),
  })
  .refine(
    ({ files, changed, items }) => [files, changed, items].filter((one) => one !== undefined).length === 1,
    'it needs exactly one of "files", "changed" and "items"',
  );

export type Foreach = z.output<typeof foreach>;

export const foreachFields = {
  foreach: foreach
    .optional()
    .describe('Runs the task once for each item of a list, which it knows as "item".'),
};

/** The kinds of task that can run for each item. */
export const REPEATABLE_KINDS = ['run', 'command', 'nx', 'agent', 'fix', 'uses'];
