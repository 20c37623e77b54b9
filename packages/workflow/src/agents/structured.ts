import type { Ajv } from 'ajv';
import type { Values } from '#core';
import { messageOf, tryParseJson, withoutBom } from '#disk';

const MOST_FAULTS = 8;

type Reading = { value: unknown; fault?: undefined } | { fault: string };

/** Gives a reader of answers. Throws if the schema is not valid. */
export function readerFor({ $schema: dialect, ...schema }: Values): (answer: string) => Reading {
  /* eslint-disable @typescript-eslint/no-require-imports -- few workflows have a schema */
  const Validator = (
    /20(19|20)/.test(String(dialect)) ? require('ajv/dist/2020') : require('ajv')
  ) as typeof Ajv;
  /* eslint-enable @typescript-eslint/no-require-imports */
  // A misspelt keyword is an error, since the schema would otherwise let anything pass.
  const fits = new Validator({
    allErrors: true,
    strict: false,
    strictSchema: true,
    validateFormats: false,
  }).compile(schema);
  return (answer) => {
    const values = candidatesIn(answer);
    const fitting = values.findIndex((value) => fits(value));
    if (fitting >= 0) return { value: values[fitting] };
    if (values.length === 0) return { fault: answer.trim() ? 'it holds no JSON' : 'it is empty' };
    fits(values[0]);
    const faults = (fits.errors ?? []).slice(0, MOST_FAULTS).map(({ instancePath, message, params }) => {
      const detail: unknown = params.additionalProperty ?? params.allowedValues;
      return `${instancePath || 'it'} ${message}${detail ? ` (${String(detail)})` : ''}`;
    });
    return { fault: faults.join('; ') };
  };
}

export function schemaFault(schema: Values): string | undefined {
  try {
    return void readerFor(schema);
  } catch (error) {
    return `"schema" is not a valid JSON Schema: ${messageOf(error).replace(/^(strict mode|schema is invalid): /, '')}.`;
  }
}

/** Models wrap JSON in a fence, or in words. The last fence is the likeliest to be the answer. */
function candidatesIn(answer: string): unknown[] {
  const text = withoutBom(answer);
  const fenced = text.split(/^```\w*\s*$/m).filter((_, index) => index % 2 === 1);
  const spans = ['{}', '[]'].map(([open = '', close = '']) =>
    text.slice(text.indexOf(open), text.lastIndexOf(close) + 1),
  );
  const lastLine = text.trimEnd().split('\n').at(-1) ?? '';
  return [text, ...fenced.reverse(), ...spans, lastLine]
    .map(tryParseJson)
    .filter((value) => value !== undefined);
}
