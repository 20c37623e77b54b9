import { CommanderError } from 'commander';
import { InputError } from '#config';
import { scrubberFor } from '#core';
import { plainText } from '#diagnose';
import { messageOf, Refusal, UsageError } from '#disk';
import { EXIT, printJson } from './console/output';

/** Says why a command failed, and sets the exit code. Only a bug is shown with its stack. */
export function reportFailure(error: unknown): void {
  const misused = [CommanderError, InputError, UsageError].some((kind) => error instanceof kind);
  const expected =
    misused || error instanceof Refusal || (error as NodeJS.ErrnoException).syscall !== undefined;
  const { text: scrub } = scrubberFor(process.env, {});
  const message = plainText(scrub(messageOf(error)));
  process.exitCode = misused ? EXIT.usage : EXIT.failed;
  if (!(error instanceof CommanderError))
    process.stderr.write(`${expected ? message : scrub((error as Error).stack ?? message)}\n`);
  const split = process.argv.indexOf('--');
  if (process.argv.slice(0, split < 0 ? undefined : split).includes('--json'))
    printJson({ error: { message } });
}
