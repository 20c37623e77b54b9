import { failedRun } from '../../test/runs';
import { diagnose } from '../diagnose';

const gapOf = (failed: string, command: string, behind?: string[], echo = '') =>
  diagnose({ command, behind, exitCode: 1, output: echo + failedRun(failed).output }).gap;

test.each([
  ['eslint', 'tsc && eslint src', []],
  ['jest', 'node generate.js && jest', []],
  ['tsc', 'cd web && svelte-kit sync && tsc && echo done', []],
  ['tsc', 'tsc 2>&1 | tee tsc.log', []],
  ['eslint', 'node node_modules/typescript/bin/tsc && node node_modules/eslint/bin/eslint.js', []],
  ['eslint', 'nx run a:check', ['npm run types && npm run lint', 'tsc -p a && tsc -p b', 'eslint src']],
  ['eslint', './check.sh', ['#!/bin/sh\nset -e\ntsc\neslint src\n']],
  ['tsc', 'pnpm -r --no-bail run types', []],
  ['tsc', 'npm run types --workspaces', []],
  ['tsc', 'turbo run types --continue', []],
])('where %s has failed, %j with %j behind it is complete', (failed, command, behind) => {
  expect(gapOf(failed, command, behind)).toBeUndefined();
});

test.each([
  ['tsc', 'tsc && eslint src', [], 'eslint may not have run'],
  ['tsc', 'tsc -p a && tsc -p b', [], 'tsc may not have run'],
  ['tsc', 'node check.js && tsc', [], 'tsc may not have run'],
  ['tsc', 'tsc && git diff --exit-code', [], 'git may not have run'],
  ['biome-github', 'biome ci && prettier --check .', [], 'prettier may not have run'],
  ['jest', 'npm run unit && playwright test', [], 'playwright may not have run'],
  ['eslint', 'tsc && jest; eslint src', [], 'jest may not have run'],
  ['tsc', 'npm run check', ['tsc && jest'], 'jest may not have run'],
  ['tsc', 'npm run types && eslint src', ['tsc'], 'eslint may not have run'],
  ['tsc', 'npm run a && npm run b', ['npm run c', 'eslint src', 'tsc'], 'npm run b may not have run'],
  ['tsc', 'npm run a && npm run b', ['npm run c', 'tsc', 'eslint src'], 'npm run b may not have run'],
  ['tsc', 'sh types.sh && npm run b', ['eslint src', 'tsc'], 'npm run b may not have run'],
  ['tsc', 'sh check.sh', ['set -e\ntsc\njest'], 'jest may not have run'],
  ['eslint', 'nx run a:check', ['tsc', 'eslint src'], 'tsc may not have run'],
  ['tsc', 'for p in a b; do tsc -p $p || exit 1; done', [], 'a loop stops at the first failure'],
  ['tsc', 'npm run check', ['run-s types lint'], 'run-s stops at the first failure'],
  ['tsc', 'turbo run types', [], 'turbo stops at the first failure'],
  ['tsc', 'pnpm -r run types', [], 'pnpm run types stops at the first failure'],
  ['tsc', 'make check', [], 'make stops at the first failure'],
  ['tsc', 'tsc | head -3', [], 'a pipe or a redirect may hide errors of tsc'],
])('where %s has failed, %j with %j behind it has a gap', (failed, command, behind, gap) => {
  expect(gapOf(failed, command, behind)).toBe(gap);
});

describe('echoed commands', () => {
  const script = (name: string, text: string) => `\n> shop@1.0.0 ${name}\n> ${text}\n\n`;

  test.each([script('check', 'tsc && jest'), '$ tsc && jest\n'])('show a chain in %j', (echo) => {
    expect(gapOf('tsc', 'npm run check', [], echo)).toBe('jest may not have run');
  });

  test('show that a chain has reached its last script', () => {
    const echo = script('types', 'tsc') + script('lint', 'eslint src');
    expect(gapOf('eslint', 'npm run types && npm run lint', [], echo)).toBeUndefined();
  });

  test('show that a script waits for its pre script', () => {
    expect(gapOf('tsc', 'npm test', [], script('pretest', 'tsc'))).toBe('npm run test may not have run');
  });

  test('show that a pre script has passed', () => {
    const echo = script('pretest', 'tsc') + script('test', 'jest');
    expect(gapOf('jest', 'npm test', ['tsc', 'jest'], echo)).toBeUndefined();
  });

  test('show a runner behind a script of the same name', () => {
    expect(gapOf('tsc', 'pnpm types', [], '$ pnpm -r types\n')).toMatch(/stops at the first failure/);
  });

  test('count once where they are given too', () => {
    expect(gapOf('eslint', 'nx run a:check', ['tsc && eslint'], '> tsc\n\n> eslint src\n\n')).toBeUndefined();
  });

  test('count once where they repeat the command', () => {
    expect(gapOf('tsc', 'tsc -p .', [], '> tsc -p .\n\n')).toBeUndefined();
  });

  test('count once where a given script is echoed with its arguments', () => {
    expect(gapOf('tsc', 'pnpm types', ['tsc'], '$ tsc --pretty false\n')).toBeUndefined();
  });
});
