#!/usr/bin/env node
import { CommanderError } from 'commander';
import type * as Failure from './failure';
import { program } from './program';

// A reader that has gone, as after `| head` or a closed terminal, must not cut a rollback short.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError && error.exitCode === 0) return;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- it needs the engine, and `--version` does not
  (require('./failure') as typeof Failure).reportFailure(error);
});
