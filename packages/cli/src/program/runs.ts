import type { Command } from 'commander';
import { action } from './action';
import { collect, positive } from './values';

const RUN = ['[run]', 'a run id; default: the latest'] as const;
const NO_ROLLBACK = ['--no-rollback', 'leave a failed run as it stands, to look at'] as const;

export function addRunCommands(program: Command): void {
  const heal = program
    .command('heal')
    .description('make the checks pass for the projects that this branch affects, uncommitted work included')
    .option('--base <ref>', 'what the branch is compared with; default: as in nx affected')
    .option('-t, --targets <names...>', "the targets to check; default: the workspace's checks")
    .option('--all', 'check every project, affected or not')
    .option('--only-new', 'leave alone the failures that the base has too')
    .option('--intent <text>', 'tell the agent what the branch is for')
    .option(
      '--allow <kind or glob>',
      'keep such edits without asking, as in snapshot; may be repeated',
      collect,
    )
    .option('--keep-progress', 'if some errors are left, keep the edits that mend others')
    .option('--check', 'mend nothing; a heal that follows starts from these failures');
  withRunOptions(heal).action(action('run', 'heal'));

  const run = program
    .command('run')
    .description('run a workflow file in the current folder')
    .argument('<file>', 'a .yaml, .json or .ts workflow')
    .option('--input <name=value>', 'set an input; may be repeated', collect);
  withRunOptions(run).action(action('run', 'run'));

  const goOn = [
    ['resume', 'go on with a run that was interrupted or waits for your edits'],
    ['approve', 'approve a waiting run, and go on with it'],
  ] as const;
  for (const [name, description] of goOn) {
    program
      .command(name)
      .description(description)
      .argument(...RUN)
      .option('--input <name=value>', 'give an input again; may be repeated', collect)
      .option('--answer <text>', 'your answer, where you are the agent')
      .option(...NO_ROLLBACK)
      .action(action('recover', name));
  }

  program
    .command('rollback')
    .description('undo a run, finished or not')
    .argument(...RUN)
    .option('--reject', 'also keep later runs from replaying its patches or taking up its edits')
    .option('--force', 'also restore files that have changed since; a rescue keeps them')
    .action(action('recover', 'rollback'));

  program
    .command('abandon')
    .description('close an interrupted run, and keep the tree as it is')
    .argument(...RUN)
    .action(action('recover', 'abandon'));

  program
    .command('runs')
    .description('list the runs of this working tree, newest first')
    .option('--limit <count>', 'list at most this many', positive, 20)
    .action(action('inspect', 'listRuns'));

  program
    .command('show')
    .description("show a run's tasks, measurements and files")
    .argument(...RUN)
    .action(action('inspect', 'showRun'));

  program
    .command('diff')
    .description("show a run's edits, kept or not")
    .argument('[run]', 'a run or a rescue; default: the latest run')
    .option('--by-rule', 'show one example and a count for each rule, and then the other edits')
    .action(action('inspect', 'printDiff'));

  program
    .command('logs')
    .description("print the full output of a run's tasks")
    .argument(...RUN)
    .option('--task <id>', 'only this task')
    .option('-f, --follow', 'go on printing until the run ends')
    .action(action('inspect', 'printLogs'));

  program
    .command('apply')
    .description("apply a proposed patch, a failed run's attempt, or a rescue")
    .argument('[run or patch]', 'a run id, a rescue id or a patch file; default: the latest run')
    .option('--no-verify', "skip the workflow's checks")
    .option('--input <name=value>', 'give an input that the checks need; may be repeated', collect)
    .option('--into <folder>', 'write the files to a new folder, and leave the tree alone')
    .action(action('apply', 'apply'));
}

function withRunOptions(command: Command): Command {
  return command
    .option(
      '--agent <name>',
      'an agent of .knack/config.json, or claude, codex, gemini or opencode; a,b escalates a fix from a to b',
    )
    .option('--budget <limits>', 'limit what agents may use, as in usd=2,tokens=100000,turns=30,time=20m')
    .option(...NO_ROLLBACK)
    .option('--no-instincts', 'show and replay no known fix')
    .option('--dry-run', 'list what would run, and run nothing');
}
