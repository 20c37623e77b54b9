import type * as Batch from '#batch';
import type { Host } from '#checks';
import type { RunResult } from '#core';
import { type FileRequest, mustPropose, prepareFile, runInPlace, writeHealWorkflow } from '#work';
import { parseBudgetFlag, parseInputFlags } from '#workflow';
import { conduct } from '../console/conduct';
import type { Flags } from '../console/flags';
import { printJson } from '../console/output';

interface RunFlags extends Flags {
  input?: string[];
  agent?: string;
  budget?: string;
  rollback: boolean;
  instincts: boolean;
  dryRun?: boolean;
}

interface HealFlags extends RunFlags {
  base?: string;
  targets?: string[];
  all?: boolean;
  onlyNew?: boolean;
  keepProgress?: boolean;
  check?: boolean;
  intent?: string;
  allow?: string[];
}

export function run(file: string, flags: RunFlags): Promise<void> {
  return carryOut({ ...requestOf(flags), file, inputs: parseInputFlags(flags.input ?? []) }, flags);
}

export function heal(flags: HealFlags): Promise<void> {
  const { base, all, onlyNew, keepProgress, check, intent, allow } = flags;
  const targets = flags.targets?.flatMap((given) => given.split(',')).map((name) => name.trim());
  return carryOut(
    writeHealWorkflow({
      ...requestOf(flags),
      base,
      targets,
      scope: { all, onlyNew },
      keepProgress,
      check,
      intent,
      allow,
    }),
    flags,
  );
}

function requestOf({ agent, budget, rollback, instincts }: RunFlags): Omit<FileRequest, 'file' | 'inputs'> {
  return {
    cwd: process.cwd(),
    agent,
    budget: parseBudgetFlag(budget),
    rollback,
    instincts: instincts && undefined,
  };
}

async function carryOut(request: FileRequest, flags: RunFlags): Promise<void> {
  if (!flags.dryRun) return conduct(flags, (host) => runFile(request, host));
  const { planProjects, renderPlan } = loadBatch();
  const plans = await planProjects([await prepareFile({ ...request, isDryRun: true })], {
    budget: request.budget,
  });
  if (flags.json) printJson(plans[0]);
  else process.stdout.write(plans.map(renderPlan).join(''));
}

export async function runFile(request: FileRequest, host: Host): Promise<RunResult> {
  const project = await prepareFile(request);
  if (mustPropose(project.prepared)) return loadBatch().invokeFile(project, request, host);
  return runInPlace(project, request, host);
}

function loadBatch(): typeof Batch {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- a run in place has no use for it
  return require('#batch') as typeof Batch;
}
