import { z } from 'zod';
import { configuration } from '#config';
import { FINDING_KINDS } from '#guard';

export const { budgetSchema, duration, milliseconds } = configuration();

export const identifier = z.string().regex(/^[\w][\w-]*$/, 'may hold only letters, digits, "_" and "-"');

export const text = z.string().refine((value) => value.trim() !== '', 'it must not be blank');

/** YAML reads the commands `true` and `false` as booleans. */
export const script = z.union([text, z.boolean()]).transform(String);

export const scalar = z.union([z.string(), z.number(), z.boolean()]);

export const environment = z.record(
  z.string().regex(/^[A-Za-z_]\w*$/, 'is not a name for an environment variable'),
  scalar.transform(String),
);

export function oneOrMore<Item extends z.ZodType>(item: Item) {
  return z.union([item, z.array(item)]).transform((value) => [value].flat() as z.output<Item>[]);
}

/** What every task and every check takes. */
const stepFields = {
  description: z.string().optional().describe('What it does, in words for people.'),
  if: z.union([text, z.boolean()]).optional().describe('An expression. If it is false, this is skipped.'),
  timeout: duration
    .refine((value) => milliseconds(value) > 0, 'it must be more than zero')
    .optional()
    .describe('For each attempt, such as 30s or 5m.'),
  retry: z
    .union([
      z.int().min(0).max(100),
      z.strictObject({
        times: z.int().min(0).max(100).describe('Further attempts after the first.'),
        delay: duration.optional().describe('The first pause. Default 1s.'),
        factor: z.number().min(1).optional().describe('Each pause is this many times the last. Default 2.'),
        maxDelay: duration.optional().describe('Default 1m.'),
      }),
    ])
    .optional()
    .describe('How many more times to try after a failure.'),
  env: environment.optional().describe('Added to the environment.'),
  cwd: text.optional().describe("Where it runs, from the project's root."),
};

export const taskFields = {
  id: identifier.describe('Unique in this workflow.'),
  ...stepFields,
  needs: oneOrMore(z.string())
    .optional()
    .describe('The tasks that come first. Default: the one above. [] makes it a root.'),
  priority: z
    .number()
    .optional()
    .describe('Among tasks that are ready, the highest starts first. Default 0.'),
  tags: z.array(z.string()).optional().describe('Free labels, for hooks and for JSON output.'),
  complex: z.boolean().optional().describe('The edits then wait for approval, and leave a decision record.'),
  undo: script.optional().describe('A command that compensates for an effect outside the tree.'),
  irreversible: z
    .boolean()
    .optional()
    .describe('It has an effect that nothing can undo, and a rollback must say so.'),
};

export const checkFields = {
  id: identifier.optional(),
  ...stepFields,
  onlyNew: z.boolean().optional().describe('True leaves alone the failures that the base has too.'),
  before: z
    .literal('any')
    .optional()
    .describe('This check may be failing before the run, and the agent is still called.'),
};

export type StepFields = z.output<z.ZodObject<typeof stepFields>>;
export type TaskFields = z.output<z.ZodObject<typeof taskFields>>;
export type CheckFields = z.output<z.ZodObject<typeof checkFields>>;

/** Each is a glob in which any edit is allowed, or a kind of edit. */
export const allowances = oneOrMore(
  z.union([
    text,
    z.strictObject({
      kind: z.enum(FINDING_KINDS).describe('The kind of edit that the guard lets through.'),
      in: oneOrMore(text).optional().describe("Globs, from the project's root. Default: everywhere."),
    }),
  ]),
);
