import type { Parser } from '../output/reader';

const RULER = / ─+$/;

/** The general reader takes Playwright's failed tests. Only its closing list tells which of them passed on a retry. */
export const playwright: Parser = [
  {
    pattern: /^\d+ flaky$/,
    read(_, reader) {
      const flaky = new Set(reader.takeIndented().map((title) => title.replace(RULER, '')));
      // Where no test failed for good, the flaky tests are all that can explain a failure.
      if (!reader.evidence.tests?.failed) return;
      for (const finding of reader.evidence.findings) {
        const heading = reader.lines[finding.at] ?? '';
        if (flaky.has(heading.replace(/^ *\d+\) /, '').replace(RULER, ''))) finding.weight = 'handled';
      }
    },
  },
  {
    pattern: /^(?:\[[^\]]+\] › )?\S+:\d+:\d+ › /,
    read: (_, reader) => /^\d+ failed$| › /.test(reader.previous),
  },
];
