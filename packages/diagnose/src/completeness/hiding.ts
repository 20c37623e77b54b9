import type { Diagnostic } from '../diagnosis';

const UNPARSABLE =
  /SyntaxError|IndentationError|Parsing error|syntax error|invalid[- ]syntax|^parse |^ (?:Unexpected token|Expected (?:.* but found|a semicolon)|Unterminated )/i;

/** What TypeScript's scanner and parser report. The other TS1xxx come from its checker. */
const TS_SYNTAX = `1002 1003 1005 1007 1010-1012 1034 1068 1069 1084 1109 1110 1121 1124-1132 1134-1140 1142 1144-1146
  1160 1161 1177-1181 1185 1198 1199 1209 1260 1351-1353 1357 1359 1381 1382 1385-1390 1433-1443 1453 1472 1477 1478
  1487-1490 2458 2657 2754 2809 2819 6188 6189 8002-8017 8037 17002 17006-17008 17014 17015 17021 18009 18026 18029 18030`;

/** Read on first use, since a hook loads this file on every event. */
let syntaxRanges: { first: number; last: number }[] | undefined;

/**
 * Whether a tool that reports this error leaves other errors unreported: the code does not parse, or TypeScript has
 * a fault in its options and checks no types.
 */
export function hidesOthers({ code = '', message, file, test }: Diagnostic): boolean {
  // A test may throw a SyntaxError like any other error.
  if (test !== undefined) return false;
  if (!/^TS\d+$/.test(code)) return UNPARSABLE.test(`${code} ${message}`);
  if (file === undefined || file.endsWith('.json')) return true;
  const number = Number(code.slice(2));
  syntaxRanges ??= TS_SYNTAX.split(/\s+/).map(readRange);
  return syntaxRanges.some(({ first, last }) => first <= number && number <= last);
}

function readRange(range: string): { first: number; last: number } {
  const [first, last = first] = range.split('-');
  return { first: Number(first), last: Number(last) };
}
