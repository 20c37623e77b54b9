import { InputError } from '#config';
import { scrubberFor } from '#core';
import { plainText } from '#diagnose';
import { messageOf, Refusal, UsageError } from '#disk';

/** An expected fault as a line to print. Any other is a bug, and is thrown on with its stack. */
export function refusalOf(error: unknown): string {
  if (![InputError, Refusal, UsageError].some((kind) => error instanceof kind)) throw error;
  return `${plainText(scrubberFor(process.env, {}).text(messageOf(error)))}\n`;
}
