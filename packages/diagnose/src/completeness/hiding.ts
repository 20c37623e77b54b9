import type { Diagnostic } from '../diagnosis';

const UNPARSABLE = /SyntaxError|IndentationError|Parsing error|syntax error|invalid-syntax/i;

/** Whether a tool that reports this error has left other errors unreported, as it does for code that does not parse. */
export function hidesOthers({ code = '', message, file }: Diagnostic): boolean {
  if (/^TS\d+$/.test(code)) return file === undefined || /^TS(?:1[01]\d\d|5\d{3})$/.test(code);
  return UNPARSABLE.test(`${code} ${message}`);
}
