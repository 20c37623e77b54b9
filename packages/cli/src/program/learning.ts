import { Argument, type Command } from 'commander';
import { action } from './action';
import { addInstinctCommands } from './instincts';

const CLIENT = ['<client>', 'claude, codex, gemini, opencode'] as const;

export function addLearningCommands(program: Command): void {
  const hooks = program
    .command('hooks')
    .description("learn from a coding agent's sessions, and show it known fixes");
  hooks
    .command('install')
    .description('add our hooks to its settings in this workspace')
    .argument(...CLIENT)
    .option(
      '--gate',
      'also keep the agent from stopping while its edits weaken a check or the affected checks fail',
    )
    .action(action('hooks', 'install'));
  hooks
    .command('uninstall')
    .description('take them out again')
    .argument(...CLIENT)
    .action(action('hooks', 'uninstall'));

  program
    .command('learn')
    .description("learn from this workspace's past Claude Code and Codex sessions")
    .action(action('learn', 'learn'));

  program
    .command('fixes')
    .description('list the failures that were followed by a pass, and what was learned from each')
    .action(action('learn', 'printFixes'));

  addInstinctCommands(program.command('instincts').description('see, share and tidy what has been learned'));

  const actions = new Argument('[action]', '"serve" runs it in the foreground; default: status');
  program
    .command('observe')
    .description('find habits in what has been recorded, now or in the background')
    .addArgument(actions.choices(['start', 'stop', 'status', 'serve']))
    .option('--now', 'analyse all that waits, whatever the schedule')
    .option('--replay', 'give the agent again what was set aside')
    .action(action('observe', 'observe'));

  program
    .command('mcp')
    .description('serve instincts, diagnosis and runs to a coding agent, by MCP over stdio')
    .option('--allow-run', "also let it start this workspace's workflows")
    .action(action('mcp', 'mcp'));
}
