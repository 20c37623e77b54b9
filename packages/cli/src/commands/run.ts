import type { Command } from 'commander';
import { parseInputFlags, planMembers, prepareFile, renderPlan, runFile } from '#tasks';
import { collect, conduct, type Flags, printJson } from '../output';

interface RunFlags extends Flags {
  input?: string[];
  agent?: string;
  rollback: boolean;
  dryRun?: boolean;
}

export function addRun(program: Command): void {
  program
    .command('run')
    .description('run a workflow file in the current folder')
    .argument('<file>', 'a .yaml, .json or .ts workflow')
    .option('--input <name=value>', 'set an input; may be repeated', collect)
    .option('--agent <name>', 'use this agent of .knack/config.json')
    .option('--no-rollback', 'leave a failed run as it stands, to look at')
    .option('--dry-run', 'check the file and list what would run')
    .action(async (file: string, flags: RunFlags) => {
      const { agent, rollback, input = [] } = flags;
      const request = { cwd: process.cwd(), file, inputs: parseInputFlags(input), agent, rollback };
      if (!flags.dryRun) return conduct(flags, (host) => runFile(request, host));
      const plans = await planMembers([await prepareFile(request)]);
      if (flags.json) printJson(plans[0]);
      else process.stdout.write(plans.map(renderPlan).join(''));
    });
}
