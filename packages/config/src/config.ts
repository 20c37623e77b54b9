import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { CONFIG_FILE } from '#disk';
import { agentSchema } from './agents';
import { findAllowFault, standingAllow } from './allow';
import { budgetSchema } from './budget';
import { parseJson } from './json';
import { observerSchema } from './observer';
import { refuseProblems, suggest } from './problems';
import { readText } from './text-file';
import { validate } from './validate';

export { budgetSchema, findAllowFault, standingAllow };
export { duration, milliseconds } from './duration';

const projectKind = z.strictObject({
  files: z
    .array(z.string().min(1))
    .describe(
      'A project is of this kind if its root has one of these files. An empty list matches every project.',
    ),
  run: z.record(z.string(), z.string().min(1)).describe('Shell commands, by the name that workflows use.'),
});

const checkTargets = z.array(
  z.union([
    z.string().min(1),
    z.strictObject({
      target: z.string().min(1),
      configuration: z.string().min(1).optional(),
      projects: z
        .array(z.string().min(1))
        .min(1)
        .optional()
        .describe('Names, tag: and directory:, with * and !.'),
    }),
  ]),
);

const checksSchema = z.strictObject({
  format: z
    .union([z.literal('changed'), checkTargets])
    .optional()
    .describe('With "changed", the formatter checks the files that differ from the base branch.'),
  lint: checkTargets
    .optional()
    .describe('The targets of the lint stage. Each is a name, or { target, configuration, projects }.'),
  typecheck: checkTargets
    .optional()
    .describe('The targets of the typecheck stage. Each is a name, or { target, configuration, projects }.'),
  test: checkTargets
    .optional()
    .describe('The targets of the test stage. Each is a name, or { target, configuration, projects }.'),
  build: checkTargets
    .optional()
    .describe('The targets of the build stage. Each is a name, or { target, configuration, projects }.'),
});

export type RecordedChecks = z.output<typeof checksSchema>;

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1).optional().describe('The version of this format.'),
  agents: z
    .record(z.string(), agentSchema)
    .default({})
    .describe('The agents that workflows may use, by name.'),
  defaultAgent: z.string().optional().describe('Used where neither the task nor --agent names one.'),
  allow: standingAllow
    .optional()
    .describe(
      "What the guard always lets through: kinds of edit, or globs. Only the base branch's list counts.",
    ),
  budget: budgetSchema.optional().describe('For all the agents of one command, over all its projects.'),
  checks: checksSchema
    .optional()
    .describe('The targets of each stage of the pipeline. An empty list turns a stage off.'),
  install: z
    .boolean()
    .optional()
    .describe('False never installs packages, whatever a lockfile or an edit asks for.'),
  learning: z.boolean().optional().describe('False records nothing, and shows and replays no instinct.'),
  observer: observerSchema.prefault({}).describe('Finds habits in what has been recorded.'),
  commands: z
    .record(z.string(), projectKind)
    .default({})
    .describe('Named commands, per kind of project. The first kind that matches and has the name wins.'),
  decisions: z
    .strictObject({
      folder: z
        .string()
        .min(1)
        .optional()
        .describe('Where records go. Default: where the repository has some, or docs/adr.'),
      entryPoints: z
        .array(z.string().min(1))
        .optional()
        .describe('Globs of the files whose exports are public. Default: index and public files.'),
      limits: z
        .strictObject({
          files: z.int().min(0).optional().describe('How many files may change.'),
          projects: z.int().min(0).optional().describe('How many projects may be affected.'),
          publicApi: z.boolean().optional().describe('True: any change to the exports of an entry point.'),
          dependencies: z.boolean().optional().describe("True: any change to a manifest's dependencies."),
        })
        .optional()
        .describe('A change past one of these waits for approval, and leaves a decision record.'),
    })
    .optional()
    .describe('Decision records, and the changes that need one.'),
  retention: z
    .strictObject({
      runs: z.int().min(1).optional().describe('Finished runs to keep per working tree. Default 100.'),
      days: z.number().positive().optional().describe('Default 30.'),
      megabytes: z.number().positive().optional().describe('Of journals, logs and artifacts. Default 1024.'),
      observationMegabytes: z
        .number()
        .positive()
        .optional()
        .describe('Of observations, analysed or not. Default 256.'),
    })
    .optional()
    .describe('How much of past runs is kept.'),
  snapshots: z
    .strictObject({
      maxMegabytes: z
        .number()
        .positive()
        .optional()
        .describe('A run refuses a tree with more than this in files that are not ignored. Default 4096.'),
    })
    .optional()
    .describe('The copies of the tree that a rollback restores.'),
});

export type Config = z.output<typeof configSchema>;
export type AgentSettings = Config['agents'][string];

/** A workspace with no configuration file has the defaults. */
export function readConfig(workspace: string): Config {
  const file = join(workspace, CONFIG_FILE);
  if (!existsSync(file)) return configSchema.parse({});
  const document = parseJson(readText(file, CONFIG_FILE), CONFIG_FILE);
  const { value: config, problems = [] } = validate(configSchema, document.data);
  const { defaultAgent, observer, agents = {} } = config ?? {};
  for (const [path, whose, name] of [
    [['defaultAgent'], 'default', defaultAgent],
    [['observer', 'agent'], "observer's", observer?.agent],
  ] as const) {
    if (name === undefined || Object.hasOwn(agents, name)) continue;
    const message = `the ${whose} agent "${name}" is not among "agents".${suggest(name, Object.keys(agents))}`;
    problems.push({ path: [...path], message });
  }
  if (observer?.agent && agents[observer.agent]?.type === 'person')
    problems.push({
      path: ['observer', 'agent'],
      message: 'the observer asks nobody, so its agent cannot be a person.',
    });
  refuseProblems(document, problems);
  return config as Config;
}
