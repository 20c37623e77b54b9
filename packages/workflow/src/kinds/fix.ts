import { z } from 'zod';
import { chooseAgents, wordsOfAgents } from '#agents';
import { changedFrom, isLockfile, isManifest } from '#checks';
import { type RepairSettings, type RepairStep, runRepair } from '#repair';
import { artifactsOf, callAgent } from '../agents/call';
import { callingFields } from '../agents/fields';
import { runWritten } from '../commands/script';
import { renderText } from '../expression/evaluate';
import { parseTemplate } from '../expression/parse';
import { allowances, checkFields, oneOrMore, script, text } from '../fields/schemas';
import { affectedKind } from './affected';
import { bindCommands, commandKind } from './command';
import { defineKind, type Kind, type Step } from './kind';
import { nxKind } from './nx';
import { runKind } from './run';
import type * as Upgrade from '#upgrade';

const ATTEMPTS = 3;

const { timeout, env, cwd, onlyNew } = checkFields;
const check = z
  .strictObject({
    ...runKind.fields,
    ...nxKind.fields,
    ...commandKind.fields,
    ...affectedKind.fields,
    timeout,
    env,
    cwd,
    onlyNew,
  })
  .partial()
  .refine(
    (given) =>
      [given.run, given.nx, given.command, given.affected].filter((one) => one !== undefined).length === 1,
    'a check needs exactly one of "run", "nx" and "command", or "affected"',
  );

const fields = {
  fix: oneOrMore(check)
    .refine((checks) => checks.length > 0, 'it must name a check')
    .describe('The checks to make pass, such as { nx: [lint, test] } or { run: npm test }.'),
  attempts: z
    .int()
    .min(0)
    .max(20)
    .optional()
    .describe('Calls to each agent. Default: 3, and with "patience" no limit.'),
  patience: z
    .int()
    .min(1)
    .max(20)
    .optional()
    .describe('Go on while errors get mended, and give up after this many calls in a row that gain nothing.'),
  keepProgress: z
    .boolean()
    .optional()
    .describe(
      'If some errors are left, keep the edits that mend others and break nothing. The run still fails.',
    ),
  using: oneOrMore(text)
    .optional()
    .describe('Agents, from cheap to strong. [] calls none. Default: the defaultAgent, if there is one.'),
  prompt: text.optional().describe('More to tell the agent.'),
  upgrade: oneOrMore(text)
    .optional()
    .describe(
      'Packages to bump, install and migrate first, such as zod@4. Those that cannot be made to pass are left out.',
    ),
  codemod: z
    .string()
    .optional()
    .describe(
      'With "upgrade": a command to run after the migrations. An expression that stands alone is the command itself.',
    ),
  fixers: z
    .union([z.literal(false), z.array(script)])
    .optional()
    .describe(
      "Commands to try before an agent. Default: the failing tools' own fixers, generators and snapshot updates.",
    ),
  allow: allowances
    .optional()
    .describe("What the guard lets through: globs from the project's root, or kinds of edit."),
  ...callingFields,
};

type FixSpec = z.output<z.ZodObject<typeof fields>>;

export const fixKind = defineKind({
  key: 'fix',
  fields,
  exclusive: true,
  namesEdits: true,
  describe: (spec) =>
    checksOf(spec)
      .map(({ kind, spec: own }) => kind.describe(own))
      .join(', '),
  checks: checksOf,
  load({ codemod, upgrade }, loader) {
    if (codemod !== undefined && !upgrade)
      loader.refuse([
        {
          path: ['codemod'],
          message: '"codemod" is a step of "upgrade". Without that, make it a "run" task.',
        },
      ]);
    return { files: [] };
  },
  agents: ({ using, attempts }, setting) => (attempts === 0 ? [] : chooseAgents(using, setting)),
  bind: (spec, setting) => ({
    agents: chooseAgents(spec.using, setting),
    commands: bindCommands(spec.commands, setting),
  }),
  scripts: ({ fixers }) => fixers || [],
  words: (_, config) => wordsOfAgents(config),
  async execute(spec, step) {
    const { attempts, patience, keepProgress, fixers, allow, using } = spec;
    const isOfBranch = spec.fix.some(({ affected }) => affected !== undefined);
    const settings: RepairSettings = {
      agents: step.bound.agents,
      hasChosenAgents: using !== undefined,
      attempts: attempts ?? (patience === undefined ? ATTEMPTS : Infinity),
      patience: patience ?? Infinity,
      keepProgress,
      isOfBranch,
      fixers,
      allow,
    };
    const repairStep = repairStepOf(spec, step);
    try {
      if (spec.upgrade)
        return await loadUpgrade().upgradePackages(upgradeRequestOf(spec, step), settings, repairStep);
      if (isOfBranch && changesPackages(step)) return await loadUpgrade().repairBranch(settings, repairStep);
      return await runRepair(settings, repairStep);
    } finally {
      await repairStep.round.types.close();
    }
  },
});

function changesPackages({ job: { base }, workspace }: Step<unknown>): boolean {
  return (
    base !== undefined &&
    changedFrom(workspace, base).paths.some((path) => isManifest(path) || isLockfile(path))
  );
}

function loadUpgrade(): typeof Upgrade {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- most repairs have no use for it
  return require('#upgrade') as typeof Upgrade;
}

function upgradeRequestOf({ upgrade = [], codemod = '' }: FixSpec, { context, lookup }: Step<unknown>) {
  const [first, ...rest] = parseTemplate(codemod.trim()).filter((part) => part !== '');
  const isGiven = typeof first === 'object' && rest.length === 0;
  const command = isGiven ? renderText(codemod, lookup).trim() : codemod.trim();
  const runCodemod = () => (isGiven ? context.run(command) : runWritten(command, context, lookup));
  return {
    packages: upgrade.map((one) => renderText(one, lookup)).join(' '),
    runCodemod: command ? runCodemod : undefined,
  };
}

function repairStepOf(spec: FixSpec, step: Step<unknown>): RepairStep {
  const { prompt, commands, budget } = spec;
  const { context, lookup } = step;
  const checks = step.checks();
  return {
    ...step,
    round: checks,
    runOtherChecks: async () => (await step.otherChecks().run()).results,
    runFixer: (fixer, options) => runWritten(fixer, context, lookup, options),
    ask: (agent, question) =>
      callAgent(agent, { ...question, edits: true, checks, named: step.commands(commands), budget }, step),
    moveInto: (copy) => repairStepOf(spec, step.moveInto(copy)),
    renderPrompt: () => prompt && renderText(prompt, lookup),
    listArtifacts: () => artifactsOf(context),
  };
}

/** Each Nx target is a check of its own, with its own verdict. A round runs them in one Nx. */
function checksOf({ fix }: FixSpec): { kind: Kind; spec: Record<string, unknown> }[] {
  return fix.flatMap((spec): ReturnType<typeof checksOf> => {
    if (spec.nx) return spec.nx.map((target) => ({ kind: nxKind, spec: { ...spec, nx: [target] } }));
    if (spec.affected) return [{ kind: affectedKind, spec }];
    return [{ kind: spec.run === undefined ? commandKind : runKind, spec }];
  });
}
