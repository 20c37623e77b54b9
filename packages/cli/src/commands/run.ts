import type { Command } from 'commander';
import { parseBudgetFlag, parseInputFlags, planMembers, prepareFile, renderPlan, runFile } from '#tasks';
import { collect, type Flags } from '../flags';
import { conduct, printJson } from '../output';

interface RunFlags extends Flags {
  input?: string[];
  agent?: string;
  budget?: string;
  rollback: boolean;
  instincts: boolean;
  dryRun?: boolean;
}

export function addRun(program: Command): void {
  program
    .command('run')
    .description('run a workflow file in the current folder')
    .argument('<file>', 'a .yaml, .json or .ts workflow')
    .option('--input <name=value>', 'set an input; may be repeated', collect)
    .option('--agent <name>', 'use this agent of .knack/config.json; a,b escalates a fix from a to b')
    .option('--budget <limits>', 'limit what agents may use, as in usd=2,tokens=100000,turns=30,time=20m')
    .option('--no-rollback', 'leave a failed run as it stands, to look at')
    .option('--no-instincts', 'show and replay no known fix')
    .option('--dry-run', 'check the file and list what would run')
    .action(async (file: string, flags: RunFlags) => {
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
      const plans = await planMembers([await prepareFile(request)], { budget });
      if (flags.json) printJson(plans[0]);
      else process.stdout.write(plans.map(renderPlan).join(''));
    });
}
