import { covers, identifyChecks } from './check';

const keys = (command: string, cwd = '/repo') => identifyChecks(command, cwd).map(({ key }) => key);
const covered = (wide: string, narrow: string) =>
  identifyChecks(narrow, '/repo').every((check) =>
    identifyChecks(wide, '/repo').some((other) => covers(other, check)),
  );

test.each([
  ['jest', 'npx --yes jest@30 2>&1 | tail -20'],
  ['jest', 'CI=1 timeout 60 ./node_modules/.bin/jest --verbose > log; echo "exit $?"'],
  ['jest', 'bash -c "pnpm exec jest --reporters default" || true'],
  ['jest a.test.js', "yarn jest './a.test.js' -i # again"],
  ['vitest', 'npm exec -- vitest run --reporter=verbose'],
  ['npm test', 'pnpm run test'],
  ['npm run lint -- src', 'yarn lint src'],
  ['cd web && npm test', 'npm --prefix web test'],
  ['cd web && npm test', '(cd /repo/api/../web; npm t) | cat'],
  ['pytest tests/a.py', 'uv run --with x python3.12 -m pytest -xq --tb short /repo/tests/a.py'],
  ['tsc --noEmit', 'npx tsc -p . --pretty false'],
  ['nx test api', 'npx nx run api:test --skip-nx-cache'],
  ['nx test api', 'nx run-many -t test -p api --output-style=static'],
  ['python tests/runtests.py db', './tests/runtests.py db'],
  ['git push', 'git push --set-upstream origin topic'],
])('takes %j and %j for one check', (a, b) => {
  expect(keys(a)).toHaveLength(1);
  expect(keys(b)).toEqual(keys(a));
});

test.each([
  ['npm test', 'cd web && npm test'],
  ['npm test', 'npm test -w web'],
  ['npm run build', 'npm run typecheck'],
  ['tsc', 'tsc --skipLibCheck'],
  ['tsc -p a.json', 'tsc -p b.json'],
  ['ruff check', 'ruff format'],
  ['node a.js', 'node b.js'],
  ['node a.js 1', 'node a.js'],
  ['nx test api', 'nx test web'],
  ['make test', 'make lint'],
  ['jest src/cart', 'jest src/cartoon'],
  ['jest', 'jest --listTests'],
  ['jest', 'echo jest'],
  ['cargo test adds', 'cargo test removes'],
])('keeps %j and %j apart', (a, b) => {
  expect([covered(a, b), covered(b, a)]).toEqual([false, false]);
});

test.each([
  ['jest', 'jest a.test.js'],
  ['jest a.test.js', 'jest a.test.js -t "adds up"'],
  ['npm test', 'npm test -- a.test.js'],
  ['pytest tests', 'pytest tests/a.py::Cart::test_adds'],
  ['pytest', 'pytest -k adds'],
  ['pytest', 'pytest --lf'],
  ['python -m unittest shop', 'python -m unittest shop.tests.Cart'],
  ['eslint .', 'eslint src/a.js'],
  ['go test ./...', 'go test ./cart -run TestAdds'],
  ['go test ./...', 'go test'],
  ['cargo test', 'cargo test adds'],
  ['mvn test', 'mvn test -Dtest=Cart'],
  ['nx run-many -t lint test', 'nx test api'],
  ['nx run-many --targets=test --projects=api,web', 'nx test api'],
  ['nx run-many -t test', 'nx affected -t test'],
  ['pnpm -r test', 'pnpm --filter web test'],
  ['tsc && jest', 'jest'],
])('knows that %j covers %j, and not the reverse', (wide, narrow) => {
  expect([covered(wide, narrow), covered(narrow, wide)]).toEqual([true, false]);
});

test('tells folders apart, and lets a subshell move only itself', () => {
  expect(keys('jest', '/repo/web')).not.toEqual(keys('jest'));
  expect(keys('(cd web && tsc); jest')).toEqual([...keys('tsc', '/repo/web'), ...keys('jest')]);
});

test('takes a plain utility for a check only where nothing else runs', () => {
  expect(identifyChecks('cp a b && jest', '/repo').map(({ tool }) => tool)).toEqual(['jest']);
  expect(identifyChecks('cd x && cp a b | cat', '/repo').map(({ tool }) => tool)).toEqual(['cp']);
});

test('sees through package scripts when it is given them, also circular ones', () => {
  const scripts = { test: 'jest', check: 'tsc && npm test', loop: 'npm run loop' };
  const expanded = (command: string) => identifyChecks(command, '/repo', () => scripts).map(({ key }) => key);
  expect(expanded('npm run check')).toEqual(keys('tsc && jest'));
  expect(expanded(`npm test -- -t "it's"`)).toEqual(keys(`jest -t "it's"`));
  expect(expanded('npm run loop')).toEqual(keys('npm run loop'));
});
