import { type Command, Option } from 'commander';
import { action } from './action';
import { positive, share } from './values';

const ID = ['<id>', 'an id, or its start or end'] as const;
const DRY_RUN = ['--dry-run', 'say what it would do, and change nothing'] as const;

export function addInstinctCommands(instincts: Command): void {
  const list = instincts
    .command('list', { isDefault: true })
    .description('list the instincts, the most trusted first');
  addFilters(list).action(action('instincts/review', 'list'));

  instincts
    .command('show')
    .description('show one in full')
    .argument(...ID)
    .action(action('instincts/review', 'show'));

  instincts
    .command('approve')
    .description('show one, and move it to .knack/instincts for the team; its commands may then be replayed')
    .argument(...ID)
    .action(action('instincts/review', 'approve'));

  instincts
    .command('reject')
    .description('set one aside in this workspace, and do not learn it again')
    .argument(...ID)
    .action(action('instincts/review', 'reject'));

  instincts
    .command('import')
    .description("take in instincts, ours or everything-claude-code's")
    .argument('<source>', 'a file, a folder or an http(s) address')
    .option(...DRY_RUN)
    .option('--force', 'replace one with the same id even if that has the higher confidence')
    .option('--min-confidence <share>', 'skip those below this confidence', share)
    .addOption(
      new Option('--scope <scope>', 'where they hold; default: workspace').choices(['workspace', 'global']),
    )
    .addOption(new Option('--project <name>', 'let them hold only in this Nx project').conflicts('scope'))
    .action(action('instincts/share', 'importFrom'));

  const exporting = instincts
    .command('export')
    .description('print instincts as one file, or put the best in a file that agents read')
    .option('-o, --output <file>', 'write them to this file')
    .option('--force', 'replace that file if it is there')
    .addOption(
      new Option('--into <file>', 'keep a marked block in this file, such as AGENTS.md').conflicts('output'),
    )
    .option(...DRY_RUN);
  addFilters(exporting).action(action('instincts/share', 'exportInstincts'));

  instincts
    .command('promote')
    .description('make global what two or more of your workspaces agree on')
    .argument('[id]', 'promote this one, wherever else it holds')
    .option('--min-confidence <share>', 'the least mean confidence; default: 0.8', share)
    .option(...DRY_RUN)
    .action(action('instincts/curate', 'promote'));

  instincts
    .command('prune')
    .description('take out the local instincts that are stale, retired or faded')
    .option(
      '--max-age <days>',
      'a faded one stays for this long after it was last seen; default: 30',
      positive,
    )
    .option(...DRY_RUN)
    .action(action('instincts/curate', 'prune'));

  instincts
    .command('projects')
    .description('list the workspaces that you have learned in')
    .action(action('instincts/curate', 'printWorkspaces'));

  const evolving = instincts
    .command('evolve')
    .description('write similar instincts as skills for Claude Code, and sequences of commands as workflows')
    .option(...DRY_RUN);
  addFilters(evolving).action(action('instincts/curate', 'evolveInstincts'));
}

function addFilters(command: Command): Command {
  return command
    .addOption(
      new Option('--scope <scope>', 'only those of this scope').choices(['project', 'workspace', 'global']),
    )
    .addOption(
      new Option('--status <status>', 'only those in this state').choices(['active', 'stale', 'retired']),
    )
    .option('--project <name>', 'only those that hold in this Nx project')
    .option('--domain <domain>', 'only those of this domain, such as testing')
    .option('--source <source>', 'only those from this source, such as fix or observer')
    .option('--min-confidence <share>', 'only those with at least this confidence', share)
    .option('--search <words>', 'only those that speak of this, the best match first');
}
