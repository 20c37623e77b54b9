import type { Finding } from './output/evidence';

/** What differs between two sightings of one error, and what stands in for it. Numbers and names stay. */
const VOLATILE: [RegExp, string][] = [
  [/[‘’“”"`]/g, "'"],
  [/[.;]? \(?did you mean.*/gi, ''],
  [/ (?:imported from|from|in) '?[^\s']*\.(?:[cm]?[jt]sx?|vue|svelte|py)'?(?=\.?$|\. )/gm, ''],
  [/\b\d{4}-\d\d-\d\d[T ][\d:_.,]+Z?|\b\d\d:\d\d:\d\d[\d.,]*/g, '<time>'],
  [
    /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b0x[\da-f]{6,}\b|\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,}\b/gi,
    '<id>',
  ],
  [/\b\d+(?:\.\d+)? ?(?:ms|s|seconds?)\b/g, '<duration>'],
  [/\b(pid|process|goroutine|thread|line|column|col|position)[ =:]+\d+/gi, '$1'],
  [/==\d+==|\(node:\d+\)|\(\d+[:,]\d+\)|(?<=\.[a-z]{1,6}| <file>|^<file>)(?::\d+){1,2}/gm, ''],
  [/(?<=(?:localhost|127\.0\.0\.1|::1\]?):)[3-6]\d{4}\b/g, '<port>'],
  [/(?<=\/(?:tmp|T|Temp)\/)(?:tmp\.?\w{6,}|[\w.-]{1,40}[-.]\w{6})(?![\w./-])/g, '<temporary>'],
  // Of a path only the last name stays. `lodash/fp` and `/api/users` are names, not paths.
  [
    /(?<![\w@/.:-])(?:(?:\.\.?\/|~\/)(?:[\w@.+-]+\/)*|(?:file:\/\/|[A-Z]:)?[\\/](?:[\w@.+-]+[\\/]){2,}|\/?(?:[\w.+-]+\/)+(?=[\w.-]+\.[a-z]))/g,
    '',
  ],
  [/\s+/g, ' '],
];
/** What an assertion says ("expected true") means little without the name of its test. */
const THROWN =
  /^(?:panic: |(?:[\w$]+\.)*(?!Assertion|Comparison)\w*(?:Error|Exception)\b(?!: (?:expect|Test timed out)))/;

/** Identifies an error apart from where and when it happened. `context` tells apart errors that say nothing. */
export function fingerprintOf(
  { message, essence = message, code, file, test }: Finding,
  context = '',
): string {
  const subject =
    test === undefined || THROWN.test(essence) ? '' : test.split(/ [›>] |::|(?<=^[\w.]+)\./).at(-1);
  return hash(JSON.stringify([code, steadyWordsOf(essence, file), subject, context]));
}

/** A message without what differs between two sightings of the same error. */
export function steadyWordsOf(message: string, file?: string): string {
  let text = message.slice(0, 1000);
  const missing = /No such file|ENOENT|not found/i.test(text);
  if (file && !missing) text = text.replaceAll(`./${file}`, '<file>').replaceAll(file, '<file>');
  for (const [pattern, replacement] of VOLATILE) text = text.replace(pattern, replacement);
  return text.trim();
}

/** A message's first line with a slot for each name and number. Errors of one code and one shape are one cause. */
export function shapeOf(message: string): string {
  const [first = ''] = message.split('\n');
  return steadyWordsOf(first)
    .replace(/(?<!\w)'.*?'(?!\w)|(?<![\w.])[\w$.()]+(?= is not (?:a |defined|iterable))/g, '<name>')
    .replace(/\d+(?:\.\d+)*/g, '<number>');
}

/** 64-bit FNV-1a. It names errors and guards nothing, so node:crypto would be memory spent in vain. */
function hash(text: string): string {
  let value = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) value = BigInt.asUintN(64, (value ^ BigInt(byte)) * 0x100000001b3n);
  return value.toString(16).padStart(16, '0');
}
