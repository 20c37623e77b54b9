#!/usr/bin/env node
import { CommanderError } from 'commander';
import { messageOf, Refusal, scrubberFor, UsageError } from '#core';
import { plainText } from '#diagnose';
import { InputError } from '#store';
import { EXIT, printJson } from './output';
import { program } from './program';

// A reader that has gone, as after `| head` or a closed terminal, must not cut a rollback short.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError && error.exitCode === 0) return;
  const misused = [CommanderError, InputError, UsageError].some((kind) => error instanceof kind);
  const expected =
    misused || error instanceof Refusal || (error as NodeJS.ErrnoException).syscall !== undefined;
  const message = plainText(scrubberFor(process.env, {}).text(messageOf(error)));
  process.exitCode = misused ? EXIT.usage : EXIT.failed;
  if (!(error instanceof CommanderError))
    process.stderr.write(`${expected ? message : ((error as Error).stack ?? message)}\n`);
  const split = process.argv.indexOf('--');
  if (process.argv.slice(0, split < 0 ? undefined : split).includes('--json'))
    printJson({ error: { message } });
});
