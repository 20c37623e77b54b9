import type { Diagnostic, TestCounts } from './diagnosis';
import { clip } from './text/clip';
import { plural } from './text/plural';
import type { Verdict } from './verdict/verdict';

const EXIT_CODES: Record<number, string> = {
  0: 'despite exit code 0',
  124: 'timed out',
  137: 'killed',
  139: 'crashed',
  143: 'terminated',
};

interface Parts {
  exitCode: number | null;
  tests?: TestCounts;
  category?: string;
  root?: Diagnostic;
  count?: number;
}

export function summarize(verdict: Verdict, { exitCode, tests, category, root, count = 0 }: Parts): string {
  if (verdict.failed === null) return `Cannot tell: ${verdict.note}`;
  if (!verdict.failed) {
    if (verdict.note) return `No failure: ${verdict.note}`;
    return tests?.failed === 0 ? `Passed: ${tests.passed} of ${plural(tests.total, 'test')}` : 'Passed';
  }
  const extent = tests?.failed
    ? `${tests.failed} of ${plural(tests.total, 'test')}`
    : count > 1 && plural(count, 'error');
  const head = `Failed (${[category, extent, EXIT_CODES[exitCode ?? -1]].filter(Boolean).join(', ')})`;
  if (!root) return `${head}: ${exitCode ? `exit code ${exitCode}, and ` : ''}no error in the output`;
  const words = root.message.split('\n', 3).join(' ');
  return clip(`${head}: ${[placeOf(root), words].filter(Boolean).join(' ')}`.replaceAll('\t', ' '), 240);
}

export function placeOf({ file, path = file, line, column }: Diagnostic): string {
  return path === undefined ? '' : [path, line, line && column].filter(Boolean).join(':');
}
