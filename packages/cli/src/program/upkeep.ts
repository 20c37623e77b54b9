import type { Command } from 'commander';
import { action } from './action';
import { positive } from './values';

export function addUpkeepCommands(program: Command): void {
  program
    .command('doctor')
    .description('check the configuration, the state folder and each agent')
    .option(
      '--ask [agent]',
      'also make one tiny real exchange with the default agent, or this one; that may cost money',
    )
    .action(action('doctor', 'doctor'));

  program
    .command('gc')
    .description('remove old runs, their snapshots and idle worktrees; never an unfinished run')
    .option('--keep <count>', 'keep this many finished runs; default: the configured retention', positive)
    .option('--rescues', 'also remove every rescue, which may hold the only copy of something you typed')
    .action(action('gc', 'gc'));
}
