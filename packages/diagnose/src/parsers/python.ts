import type { Finding } from '../output/evidence';
import { errorCode, ownPlace } from '../output/places';
import { failure, type Parser, type Reader, success } from '../output/reader';

const TRACEBACK = /^Traceback \(most recent call last\):$/;
const CHAIN = /^(?:The above exception was the direct cause|During handling of the above exception)/;
const LOG_LINE = /\b(?:ERROR|WARNING|WARN|CRITICAL|INFO|DEBUG)\b|^Exception (?:ignored|in thread)/;

/** Tracebacks, and unittest's report. */
export const python: Parser = [
  {
    pattern: /^(?:ERROR|FAIL): (\S+) \([\w.]+\)/,
    read([, test], reader) {
      if (!reader.previous.startsWith('=====') && !reader.next.startsWith('-----')) return false;
      reader.test = test;
      return reader.fail('test');
    },
  },
  {
    pattern: /^(?:Traceback \(most recent call last\):$|File "[^"]+", line \d+)/,
    read({ input }, reader) {
      const margin = TRACEBACK.test(input) ? reader.indent : Math.max(0, reader.indent - 2);
      const chain = readChain(reader, input, margin);
      if (chain.length === 0 && reader.index === reader.start) return false;
      const { test } = reader;
      reader.test = undefined;
      const last = reader.next === '' && !LOG_LINE.test(reader.previous);
      const weight =
        test !== undefined ||
        last ||
        (!TRACEBACK.test(input) && /^(?:Syntax|Indentation)/.test(chain[0]?.message ?? ''))
          ? 'error'
          : 'logged';
      // The first exception is the root, and the last is what the program died of.
      for (const link of new Set([chain[0], chain.at(-1)]))
        if (link) reader.report({ ...link, weight, category: test ? 'test' : 'runtime', test });
      return true;
    },
  },
  {
    pattern: /^Ran (\d+) tests? in [\d.]+s$/,
    read([, total], reader) {
      const count = (name: string) =>
        Number(new RegExp(`(?:\\(|, )${name}=(\\d+)`).exec(reader.next)?.[1] ?? 0);
      const failed = count('failures') + count('errors');
      const skipped = count('skipped');
      reader.evidence.count({ passed: Math.max(0, Number(total) - failed - skipped), failed, skipped });
      reader.totalTests(failed);
    },
  },
  failure(/^FAILED \((?:failures|errors|unexpected successes)=/, 'test'),
  success(/^OK(?: \(.*\))?$/),
];

function readChain(reader: Reader, first: string, margin: number): Omit<Finding, 'weight'>[] {
  const chain: Omit<Finding, 'weight'>[] = [];
  for (let frames = [first]; ; frames = []) {
    frames.push(...reader.take((_, indent) => indent > margin));
    const [essence] = reader.take((text) => /^[A-Za-z_][\w.]*(?::|$)/.test(text), 1);
    if (!essence) return chain;
    const details = reader.take(
      (text, indent) => (indent > margin || /^[-+?] /.test(text)) && !text.startsWith('File "'),
      20,
    );
    const found = ownPlace(frames.filter((text) => text.startsWith('File "')).reverse());
    const link = { ...found, code: errorCode(essence), message: [essence, ...details].join('\n'), essence };
    // unittest wraps the error that stopped an import.
    const wrapper = essence.startsWith('ImportError: Failed to import test module');
    if (!wrapper || !TRACEBACK.test(reader.next)) chain.push(link);
    if (reader.take((text) => CHAIN.test(text), 1).length === 0 && !wrapper) return chain;
    reader.take((text) => TRACEBACK.test(text), 1);
  }
}
