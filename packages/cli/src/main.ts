#!/usr/bin/env node
import { CommanderError } from 'commander';
import type * as Failure from './failure';
import { program } from './program';

const RUNNING_TASKS = ['heal', 'run', 'resume', 'approve', 'rollback', 'abandon', 'apply'];

// A reader that has gone, as after `| head` or a closed terminal, must not cut a rollback short.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

// A task may delete `node_modules`, and us with it, so this cannot wait for the failure.
program.hook('preAction', () => void loadFailure());

// A task that would not stop must not keep the command from ending.
program.hook('postAction', (_, command) => {
  if (command.parent !== program || !RUNNING_TASKS.includes(command.name())) return;
  setTimeout(() => process.stdout.write('', () => process.exit()), 1000).unref();
});

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError && error.exitCode === 0) return;
  loadFailure().reportFailure(error);
});

function loadFailure(): typeof Failure {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- it needs the engine, and `--version` does not
  return require('./failure') as typeof Failure;
}
