import { type ErrorPlace, place } from '../output/places';
import type { Parser, Reader } from '../output/reader';

const PLACE = /^(\S.*\.\w+):(\d+):(\d+)$/;
const SEVERITY = /^(Error|Warn): /;
const SOURCE = / \((?:ts|js|svelte|css|scss|less)\)$/;
const END = /^(?:={20}|svelte-check found )/;
const ESCAPES: Record<string, string> = { n: '\n', t: ' ', '"': '"', '\\': '\\' };

/** Its formats for people and for machines. `json-reports.ts` turns "machine-verbose" into "machine". */
export const svelteCheck: Parser = [
  {
    cues: [':#'],
    pattern: PLACE,
    read([, file, line, column], reader) {
      const [, severity] = SEVERITY.exec(reader.next) ?? [];
      if (!severity) return false;
      const block = reader.peek((text) => !PLACE.test(text) && !END.test(text), 30);
      // A message ends with its source, which only a warning about tsconfig.json lacks.
      const length = block.findIndex((text) => SOURCE.test(text)) + 1;
      if (length === 0 && severity === 'Error') return false;
      const words = reader.take(() => true, Math.max(1, length)).join('\n');
      const message = words.replace(SEVERITY, '').replace(SOURCE, '');
      return reportProblem(reader, severity === 'Error', place(file, line, column), message);
    },
  },
  {
    pattern: /^(ERROR|WARNING) "(.+?)" (\d+):(\d+) "(.*)"$/,
    read([, severity, file = '', line, column, message = ''], reader) {
      const words = unescape(message).replace(/\n +/g, '\n');
      reportProblem(reader, severity === 'ERROR', place(unescape(file), line, column), words);
    },
  },
  {
    pattern: /^(?:COMPLETED \d+ FILES|svelte-check found) (\d+) (?:ERRORS|errors? and) (\d+) /,
    read([, errors, warnings], reader) {
      reader.total({ errors: Number(errors), warnings: Number(warnings) });
      if (errors === '0') reader.succeed();
      else reader.fail('typecheck');
    },
  },
];

function reportProblem(reader: Reader, isError: boolean, found: ErrorPlace, message: string): void {
  // The compiler's errors link to its manual. After one, the file's types are not checked.
  const isOfCompiler = isError && message.includes('svelte.dev/e/');
  reader.report({
    weight: isError ? 'error' : 'warning',
    category: 'typecheck',
    ...found,
    code: isOfCompiler ? 'parse' : undefined,
    message: message || 'svelte-check gave no message',
    essence: message.split('\n')[0],
  });
}

/** A long line has lost its middle, so it may be no JSON string any more. */
function unescape(text: string): string {
  return text.replace(/\\(.)/g, (escape, character: string) => ESCAPES[character] ?? escape);
}
