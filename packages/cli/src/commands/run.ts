import { planProjects, prepareFile, renderPlan, runFile } from '#batch';
import { parseBudgetFlag, parseInputFlags } from '#workflow';
import { conduct } from '../conduct';
import type { Flags } from '../flags';
import { printJson } from '../output';

interface RunFlags extends Flags {
  input?: string[];
  agent?: string;
  budget?: string;
  rollback: boolean;
  instincts: boolean;
  dryRun?: boolean;
}

export async function run(file: string, flags: RunFlags): Promise<void> {
  const { agent, rollback, input = [] } = flags;
  const budget = parseBudgetFlag(flags.budget);
  const request = {
    cwd: process.cwd(),
    file,
    inputs: parseInputFlags(input),
    agent,
    budget,
    rollback,
    instincts: flags.instincts && undefined,
  };
  if (!flags.dryRun) return conduct(flags, (host) => runFile(request, host));
  const plans = await planProjects([await prepareFile(request)], { budget });
  if (flags.json) printJson(plans[0]);
  else process.stdout.write(plans.map(renderPlan).join(''));
}
