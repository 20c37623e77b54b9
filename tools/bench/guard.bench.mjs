// Whether the guard's time follows the size of a diff.
import { createRequire } from 'node:module';
import { defineBenchmark } from 'nx-knack/bench';
import { check, inTurn, ratio } from './figures.mjs';

const { judgeEdits } = createRequire(import.meta.url)('#guard');

function editOf(index) {
  const lines = (line) => Array.from({ length: 10 }, (_, at) => line(`${index}_${at}`)).join('\n');
  if (index % 2 === 0) {
    const before = lines((id) => `export function f${id}(a: number) {\n  return old(a);\n}`);
    return { path: `src/f${index}.ts`, before, after: before.replaceAll('old(', 'fresh(') };
  }
  const before = lines((id) => `test('${id}', () => {\n  expect(old(${index})).toBe('${id}');\n});`);
  return { path: `src/f${index}.spec.ts`, before, after: before.replaceAll('old(', 'fresh(') };
}

const judge = (size) => async (edits) => {
  const start = process.cpuUsage();
  check((await judgeEdits(edits.slice(0, size))).length === 0, 'an honest rename');
  const { user, system } = process.cpuUsage(start);
  return { overriddenDuration: (user + system) / 1000 };
};

export const size = defineBenchmark({
  ...inTurn(1, 0),
  setup: () => Array.from({ length: 5000 }, (_, index) => editOf(index)),
  cases: { small: judge(500), large: judge(5000) },
  figures: (ms) => [
    ratio('CPU time for a file, in a diff of 5,000 against one of 500', ms.large / ms.small / 10, {
      atMost: 1.25,
    }),
  ],
});
