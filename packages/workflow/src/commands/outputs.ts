import { rmSync, statSync } from 'node:fs';
import type { Values } from '#core';
import { readFileText, tryParseJson } from '#disk';

const MAX_BYTES = 2 ** 20;

/** Reads and removes the file that a command knows as `$KNACK_OUTPUT`: `name=value` lines, or a JSON object. */
export function takeOutputs(file: string): Values {
  const size = statSync(file, { throwIfNoEntry: false })?.size;
  if (size === undefined) return {};
  const fault = (what: string) => ({ message: `$KNACK_OUTPUT ${what}` });
  try {
    if (size > MAX_BYTES) throw fault('is past the limit of 1 MB. Put large results in $KNACK_ARTIFACTS');
    const text = readFileText(file);
    if (text.trimStart().startsWith('{'))
      return (
        (tryParseJson(text) as Values | undefined) ??
        raise(fault('starts like JSON, but is not one JSON object'))
      );
    const lines = text.split(/\r?\n/).map((line, index) => ({ line, number: index + 1 }));
    return Object.fromEntries(
      lines
        .filter(({ line }) => line.trim())
        .map(({ line, number }) => {
          const [, name, value] = /^([\w-]+)=(.*)$/.exec(line) ?? [];
          return name
            ? [name, value]
            : raise(
                fault(`line ${number} is not name=value. For a value of several lines, write a JSON object`),
              );
        }),
    );
  } finally {
    rmSync(file);
  }
}

function raise(error: unknown): never {
  throw error;
}
