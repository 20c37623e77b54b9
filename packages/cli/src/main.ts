#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { messageOf, Refusal, scrubberFor, UsageError } from '#core';
import { plainText } from '#diagnose';
import { InputError, version } from '#store';
import { addApply } from './commands/apply';
import { addCompare } from './commands/compare';
import { addDiagnose } from './commands/diagnose';
import { addDoctor } from './commands/doctor';
import { addExec } from './commands/exec';
import { addGc } from './commands/gc';
import { addHooks } from './commands/hooks';
import { addInspect } from './commands/inspect';
import { addInstincts } from './commands/instincts';
import { addLearn } from './commands/learn';
import { addMcp } from './commands/mcp';
import { addObserve } from './commands/observe';
import { addRecover } from './commands/recover';
import { addReport } from './commands/report';
import { addRun } from './commands/run';
import { EXIT, printJson } from './output';

const program = new Command('knack')
  .description('Run workflows that keep their edits only if the checks pass, and look at or undo their runs.')
  .version(version())
  .enablePositionalOptions()
  .showSuggestionAfterError()
  .exitOverride();

for (const add of [
  addRun,
  addRecover,
  addInspect,
  addApply,
  addExec,
  addDiagnose,
  addHooks,
  addLearn,
  addInstincts,
  addObserve,
  addMcp,
  addCompare,
  addReport,
  addDoctor,
  addGc,
])
  add(program);
for (const command of program.commands.flatMap((one) => (one.commands.length > 0 ? one.commands : one)))
  command.option('--json', 'print one JSON value; progress goes to stderr');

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
