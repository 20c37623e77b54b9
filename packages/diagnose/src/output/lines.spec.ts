import { runs } from '../../test/runs';
import { diagnose } from '../diagnose';
import { plainText } from '../text/plain-text';

const eachLine = (change: (line: string, index: number) => string) => (output: string) =>
  output.trimEnd().split('\n').map(change).join('\n');

const DISGUISES: Record<string, (output: string) => string> = {
  colours: (output) => output.replace(/[a-z]+/gi, '\x1b[1;31m$&\x1b[0m'),
  CRLF: (output) => output.replaceAll('\n', '\r\n'),
  'progress bars': eachLine((line) => `[=>  ] 10% 1 error\r[===>] 99%\r\x1b[K${line}`),
  'the timestamps of a CI log': eachLine((line) => `2026-01-02T03:04:05.1234567Z ${line}`),
  "Nx's stream, with another task between the lines": (output) =>
    `> nx run ui:check\n> nx run @shop/api:check\n${eachLine((line, index) => (line ? `ui: ${line}\n@shop/api: step ${index}` : ''))(output)}`,
};

const plainRuns = runs
  .filter(
    ({ exitCode, failed, id }) =>
      failed && exitCode !== 0 && !/^(?:dev-024|nx-stream|prettier-list)$/.test(id),
  )
  .map((run) => ({ ...run, output: plainText(run.output) }));

test.each(Object.entries(DISGUISES))('reads the same through %s', (_, disguise) => {
  const changed = plainRuns.filter((run) => {
    const [plain, disguised] = [run.output, disguise(run.output)].map((output) => {
      const { category, fingerprint, diagnostics, tests } = diagnose({ ...run, output });
      return JSON.stringify([category, fingerprint, diagnostics[0], tests]);
    });
    return plain !== disguised;
  });
  expect(changed.map(({ id }) => id)).toEqual([]);
});

test.each([3, 5, 10, 20])(
  'never takes a failed check for a pass when head or tail keeps %d lines',
  (count) => {
    const checks = plainRuns.filter(({ category }) =>
      /^(?:test|lint|typecheck|build|format)$/.test(category),
    );
    const fooled = checks.flatMap(({ id, command, output }) => {
      const lines = output.replace(/\n$/, '').split('\n');
      return Object.entries({ head: lines.slice(0, count), tail: lines.slice(-count) })
        .filter(
          ([filter, kept]) =>
            diagnose({
              command: `${command} 2>&1 | ${filter} -${count}`,
              exitCode: 0,
              output: `${kept.join('\n')}\n`,
            }).failed === false,
        )
        .map(([filter]) => `${id} ${filter}`);
    });
    expect(fooled).toEqual([]);
  },
);
