import { z } from 'zod';
import {
  allowances,
  budgetSchema,
  checkFields,
  environment,
  identifier,
  oneOrMore,
  scalar,
  script,
  taskFields,
  text,
} from '../fields/schemas';
import { foreachFields } from './foreach';
import { checkKinds, kinds } from '../kinds';

export const MAX_TASKS = 5000;

const input = z.strictObject({
  description: z
    .string()
    .optional()
    .describe('What the input is for. It is shown when the input is missing.'),
  type: z
    .enum(['string', 'number', 'boolean'])
    .optional()
    .describe('Default: the type of "default", or else string.'),
  default: scalar.optional().describe('An input with no default must be given.'),
  required: z.boolean().optional().describe('False lets an input with no default be left out.'),
  choices: z.array(scalar).min(1).optional().describe('The only values that it takes.'),
});

export type InputSpec = z.output<typeof input>;

function workflowOf<Task extends z.ZodType, Check extends z.ZodType>(task: Task, check: Check) {
  return z.strictObject({
    $schema: z.string().optional(),
    version: z.literal(1).optional().describe('The version of this format.'),
    name: text.optional().describe("Default: the file's name."),
    description: z.string().optional().describe('What the workflow does. Nx shows it with the target.'),
    inputs: z.record(identifier, input.nullable()).optional().describe('Set with --input name=value.'),
    env: environment.optional().describe('Added to the environment of every task and check.'),
    tasks: z.array(task).min(1).max(MAX_TASKS).describe('The work. Each task has an id and one kind.'),
    verify: z
      .array(check)
      .max(MAX_TASKS)
      .optional()
      .describe('Checks. All must pass, or the edits are not kept.'),
    budget: budgetSchema.optional().describe("For this workflow's agents, in each project."),
    outputs: z
      .record(identifier, z.string())
      .optional()
      .describe('What a workflow that nests this one gets from it.'),
    edits: z
      .boolean()
      .optional()
      .describe('False declares a read-only workflow, which fails if it changes the project.'),
    writes: oneOrMore(text)
      .optional()
      .describe("Globs, from the project's root, of what the tasks may change. Default: all of the project."),
    allow: allowances
      .optional()
      .describe(
        'What a patch from another machine may do that the guard would refuse: globs, or kinds of edit.',
      ),
    ignored: oneOrMore(text).optional().describe('Globs of ignored files that a rollback must restore too.'),
    isolation: z
      .enum(['auto', 'none', 'worktree'])
      .optional()
      .describe('Whether to work in a copy of the tree. Default: auto.'),
    worktree: z
      .strictObject({
        copy: oneOrMore(text)
          .optional()
          .describe('Globs of ignored files to bring along. node_modules always comes.'),
        setup: script
          .optional()
          .describe("A command that prepares the copy. It runs in the workspace's root."),
      })
      .optional()
      .describe('How the copy of the tree is prepared.'),
    approve: z.boolean().optional().describe('Wait for "knack approve" before the edits are applied.'),
    cache: z
      .union([
        z.boolean(),
        z.strictObject({
          inputs: oneOrMore(text).describe(
            "Globs, from the project's root, of more files that the result depends on.",
          ),
        }),
      ])
      .optional()
      .describe('False never caches the result. An object adds to the cache key.'),
    order: z
      .enum(['any', 'graph'])
      .optional()
      .describe("With graph, a project's tasks see the edits made to its dependencies."),
    concurrency: z.int().min(1).optional().describe('How many tasks may run at once. Default 4.'),
  });
}

/** Leaves tasks and checks for their kinds to validate, which gives better messages than a union does. */
export const outlineSchema = workflowOf(z.looseObject({}), z.looseObject({}));

export type WorkflowSettings = Omit<z.output<typeof outlineSchema>, 'tasks' | 'verify'>;

/** The whole format, for editors. */
export function workflowSchema() {
  return workflowOf(
    z.union(kinds.map(({ fields }) => z.strictObject({ ...taskFields, ...foreachFields, ...fields }))),
    z.union(checkKinds.map(({ fields }) => z.strictObject({ ...checkFields, ...fields }))),
  );
}

type Written<Kind, Common extends z.ZodRawShape> = Kind extends { fields: infer Fields extends z.ZodRawShape }
  ? z.input<z.ZodObject<Common & Fields>>
  : never;

/** A workflow as it is written in a TypeScript file. */
export type WorkflowFile = Omit<z.input<typeof outlineSchema>, 'tasks' | 'verify'> & {
  tasks: Written<(typeof kinds)[number], typeof taskFields & typeof foreachFields>[];
  verify?: Written<(typeof checkKinds)[number], typeof checkFields>[];
};
