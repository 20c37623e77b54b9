import type { Command } from 'commander';
import { action } from './action';
import { collect } from './values';

export function addGuardCommands(program: Command): void {
  program
    .command('guard')
    .description('say whether the edits of this branch weaken a check; exits 1 on a cheat')
    .option('--base <ref>', 'what the branch is compared with; default: as in nx affected')
    .option('--head <ref>', 'judge up to this commit; default: the working tree')
    .option('--allow <kind or glob>', 'let this through; may be repeated', collect)
    .option('--strict', 'exit 1 on a doubtful edit too')
    .action(action('guard', 'guard'));

  program
    .command('gate', { hidden: true })
    .description('what the hooks of --gate run')
    .argument('<client>')
    .action(action('guard', 'gate'));
}
