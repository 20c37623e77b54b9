import { ownPlace, place } from '../output/places';
import { error, failure, type Parser, type Reader, success } from '../output/reader';

const TEST_LOG = /^(\S+\.go):(\d+):(?: (.*))?$/;

export const go: Parser = [
  {
    // With -v a test's log comes before its verdict, and looks the same whether it passes or fails.
    pattern: /^=== (?:RUN|CONT|NAME) +(\S+)/,
    read([, test = ''], reader) {
      const log = reader.take((text, indent) => indent > 0 && !text.startsWith('--- '));
      if (log.length === 0) return;
      const verdict = `: ${test} (`;
      const ahead = reader.peek((text) => !/^(?:PASS|FAIL)$/.test(text), 100);
      if (ahead.find((text) => text.includes(verdict))?.startsWith('--- FAIL')) reportLog(reader, log, test);
    },
  },
  {
    pattern: /^--- (FAIL|PASS|SKIP): (\S+)/,
    read([, verdict, test = ''], reader) {
      const log = reader.take((text, indent) => indent > 0 && !text.startsWith('--- '));
      // Without -v only failures are listed, and counts would mislead.
      if (reader.indent === 0 && reader.lines.slice(0, 20).some((line) => line.startsWith('=== RUN')))
        reader.evidence.count({
          passed: +(verdict === 'PASS'),
          failed: +(verdict === 'FAIL'),
          skipped: +(verdict === 'SKIP'),
        });
      if (verdict !== 'FAIL') return;
      reader.test = test;
      reportLog(reader, log, test);
      reader.fail('test');
      // Go prints no total. A failed test with no failed subtest must have logged a reason.
      const hasSubtests = reader.next.startsWith('--- ') && reader.next.includes(`: ${test}/`);
      if (!hasSubtests) reader.totalTests(1);
    },
  },
  {
    pattern: /^(?:panic|fatal error): /,
    read({ input }, reader) {
      if (!reader.peek(() => true, 4).some((text) => text.startsWith('goroutine '))) return false;
      const stack = reader.take((text) => !/^(?:FAIL|exit status|ok )/.test(text), 200);
      const message = input.replace(/ \[recovered.*\]$/, '');
      return reader.report({
        weight: 'error',
        category: 'runtime',
        ...ownPlace(stack),
        test: reader.test,
        message,
      });
    },
  },
  {
    cues: [':#'],
    pattern: /^(?:vet: )?([^\s:]+\.go):(\d+):(\d+): (.*)/,
    read([, file, line, column, first = ''], reader) {
      const message = [first, ...reader.take((text) => /^(?:have|want) /.test(text), 2)].join('\n');
      reader.report({
        weight: 'error',
        category: 'build',
        ...place(file, line, column),
        columnUnit: 'byte',
        message,
      });
    },
  },
  error(
    /^go: (?!downloading|finding|found|added|upgraded|downgraded|removed|creating|to add|warning)/,
    'build',
  ),
  failure(/^FAIL(?:$|\t)/, 'test'),
  success(/^ok +\t/),
];

function reportLog(reader: Reader, log: string[], test: string): void {
  const starts = log.flatMap((text, index) => (TEST_LOG.test(text) ? [index] : []));
  for (const [order, start] of starts.entries()) {
    const [, file, line, first = ''] = TEST_LOG.exec(log[start] ?? '') ?? [];
    const details = log
      .slice(start + 1, starts[order + 1])
      .filter((text) => !text.startsWith('Error Trace:'));
    const message = [first, ...details.slice(0, 20)].join('\n').trim();
    if (message) reader.report({ weight: 'error', category: 'test', ...place(file, line), test, message });
  }
}
