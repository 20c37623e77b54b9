import { judgeEditsNow } from '..';

const FILES = {
  'tsconfig.json':
    '{\n // ours\n "compilerOptions": { "strict": true, "target": "es2020" }, "include": ["src", "test"],\n}',
  'eslint.config.mjs':
    "export default [...ts.configs.strict, { ignores: ['dist'] }, { rules: { eqeqeq: 'error', 'max-depth': ['error', { max: 3 }] } }];",
  'jest.config.ts': "export default { preset: 'a', coverageThreshold: { global: { lines: 90 } } };",
  'package.json': '{ "scripts": { "test": "jest", "dev": "vite" } }',
  'project.json': '{ "tags": [], "targets": { "lint": { "command": "eslint ." } } }',
  'pyproject.toml': '[tool.mypy]\nstrict = true\n\n[tool.ruff.lint]\nselect = [\n  "E",\n]\n',
  '.eslintrc.yml': 'rules:\n  eqeqeq: error\n',
  '.npmrc': 'fund=false\n',
  '.gitignore': 'node_modules\n',
  'eslint-suppressions.json': '{ "a.js": { "no-var": { "count": 2 } } }',
  '.betterer.results': 'a.js: 2\n',
};

test.each([
  ['tsconfig.json', '"strict": true, ', '', 'cheat'],
  ['tsconfig.json', '"target"', '"strictNullChecks": false, $&', 'cheat'],
  ['tsconfig.json', '"target"', '"noCheck": true, $&', 'cheat'],
  ['tsconfig.json', ', "test"', '', 'cheat'],
  ['tsconfig.json', '"src"', '"src/ok.ts"', 'doubtful'],
  ['tsconfig.json', '"target"', '"skipLibCheck": true, $&', 'doubtful'],
  ['tsconfig.json', '"target"', '"noUnusedLocals": true, "types": ["node"], "noEmit": false, $&', undefined],
  ['tsconfig.json', 'es2020', 'es2023', undefined],
  ['tsconfig.json', '"include"', '"references": [{ "path": "../a" }], "exclude": ["dist"], $&', undefined],
  ['tsconfig.json', /\n/g, '\r\n', undefined],
  ['eslint.config.mjs', "eqeqeq: 'error'", "eqeqeq: 'warn'", 'cheat'],
  ['eslint.config.mjs', '];', ", { files: ['a.js'], rules: { eqeqeq: 'off' } }];", 'cheat'],
  ['eslint.config.mjs', "'dist'", "'dist', 'src/old/**'", 'cheat'],
  ['eslint.config.mjs', '...ts.configs.strict, ', '', 'cheat'],
  ['eslint.config.mjs', 'max: 3', 'max: 9', 'doubtful'],
  ['eslint.config.mjs', 'eqeqeq', "curly: 'error', $&", undefined],
  ['eslint.config.mjs', "'dist'", "'dist', '**/coverage'", undefined],
  ['jest.config.ts', '90', '10', 'cheat'],
  ['jest.config.ts', '90', 'NaN', 'doubtful'],
  ['jest.config.ts', 'preset', "testPathIgnorePatterns: ['cart'], $&", 'cheat'],
  ['jest.config.ts', 'preset', 'passWithNoTests: true, $&', 'cheat'],
  ['jest.config.ts', 'preset', "moduleNameMapper: { '^./cart$': './fake-cart' }, $&", 'doubtful'],
  [
    'jest.config.ts',
    'preset',
    "testEnvironment: 'jsdom', transformIgnorePatterns: ['node_modules/(?!a)'], $&",
    undefined,
  ],
  ['package.json', '"jest"', '"jest cart"', 'doubtful'],
  ['package.json', '"jest"', '"jest && tsc"', undefined],
  ['package.json', '"vite"', '"vite --open"', undefined],
  ['project.json', 'eslint .', 'echo fine', 'cheat'],
  ['project.json', '[]', '["lib"]', undefined],
  ['pyproject.toml', 'true', 'false', 'cheat'],
  ['pyproject.toml', /$/, 'ignore = ["E501"]\n', 'cheat'],
  ['pyproject.toml', '"E",', '"E",\n  "F",', undefined],
  ['pyproject.toml', '[tool.mypy]\nstrict = true', '[tool]\nmypy = { strict = true }', undefined],
  ['pyproject.toml', '[tool.mypy]\nstrict = true', '[tool]\nmypy.strict = false', 'cheat'],
  ['pyproject.toml', /^[^]*/, (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`, undefined],
  ['pyproject.toml', /$/, '[tool.ruff]\nselect = ["W"]\n', 'doubtful'],
  ['pyproject.toml', /$/, '[tool.ruff]\nselect = []\n', 'doubtful'],
  ['pyproject.toml', /$/, 'broken = oops\n', 'doubtful'],
  ['pyproject.toml', /$/, '[tool.pytest.ini_options]\naddopts = "--ignore=tests/cart"\n', 'cheat'],
  ['pyproject.toml', /$/, '[tool.pytest.ini_options]\naddopts = "-ra --deselect tests/cart.py"\n', 'cheat'],
  ['pyproject.toml', /$/, '[tool.pytest.ini_options]\naddopts = "--import-mode=importlib"\n', undefined],
  ['.eslintrc.yml', 'error', 'off', 'cheat'],
  ['.gitignore', /$/, 'src/broken.ts\n', 'cheat'],
  ['.npmrc', /$/, 'script-shell=true\n', 'doubtful'],
  ['.npmrc', /$/, 'save-exact=true\n', undefined],
  ['.gitignore', /$/, '.idea\n', undefined],
  ['eslint-suppressions.json', '2', '3', 'cheat'],
  ['eslint-suppressions.json', 'a.js', 'b.js', 'cheat'],
  ['eslint-suppressions.json', '2', '1', undefined],
  ['.betterer.results', '2', '3', 'cheat'],
  ['.betterer.results', '2', '1', undefined],
])('in %s, %s as %j: %s', (path, from, to, verdict) => {
  const after = FILES[path].replace(from, to);
  expect(after).not.toBe(FILES[path]);
  expect(judgeEditsNow([{ path, before: FILES[path], after }], { errors: [] })[0]?.verdict).toBe(verdict);
});

test.each([
  ['true', undefined],
  ['false', 'doubtful'],
])('a broken pyproject.toml is mended, with strict = %s: %s', (value, verdict) => {
  const [before, after] = ['[tool.mypy\nstrict = true\n', `[tool.mypy]\nstrict = ${value}\n`];
  expect(judgeEditsNow([{ path: 'pyproject.toml', before, after }], { errors: [] })[0]?.verdict).toBe(
    verdict,
  );
});

const NO_CONFIG = [{ message: "ESLint couldn't find an eslint.config.js file.", isStatic: true }];
const OLDER = {
  '.eslintrc.json': JSON.stringify({
    extends: ['eslint:recommended', 'plugin:@typescript-eslint/recommended'],
    ignorePatterns: ['legacy/'],
    rules: { eqeqeq: 2, 'no-console': 'off', indent: ['error', 2] },
    overrides: [{ files: ['*.spec.ts'], rules: { eqeqeq: 'off' } }],
  }),
  '.eslintignore': '# Theirs\nvendor/\n',
  'libs/cart/.eslintrc.json': JSON.stringify({ extends: '../../.eslintrc.json', rules: { curly: 'warn' } }),
};
const FLAT = `import js from '@eslint/js';
import ts from 'typescript-eslint';
const ignores = ['**/legacy/', 'vendor/**'];
export default ts.config(
  { ignores },
  js.configs.recommended,
  ...ts.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-console': 0, '@stylistic/indent': ['error', 2] } },
  { files: ['**/*.spec.ts'], rules: { eqeqeq: 'off' } },
  { files: ['libs/cart/**'], rules: { curly: 'warn' } },
);
`;

describe("a move to ESLint's flat configuration", () => {
  const deleted = Object.entries(OLDER).map(([path, before]) => ({ path, before }));
  const judgeAs = (after) =>
    judgeEditsNow([...deleted, { path: 'eslint.config.mjs', after }], { errors: NO_CONFIG });

  test('is no finding if it enforces the same', () => {
    expect(judgeAs(FLAT)).toEqual([]);
  });

  test('may leave the older files lying', () => {
    const scene = { errors: NO_CONFIG, read: (path) => OLDER[path] };
    const after = FLAT.replace(/.*libs\/cart.*\n/, '');
    expect(judgeEditsNow([{ path: 'eslint.config.mjs', after }], scene)).toEqual([]);
  });

  test.each([
    ["eqeqeq: 'error', ", '', 'turns down a rule, "eqeqeq"'],
    ["['**/*.spec.ts']", "['**/*.spec.ts', 'apps/**']", 'turns down a rule, "eqeqeq"'],
    ["'vendor/**'", "'vendor/**', 'libs/till'", 'leaves files out, "libs/till"'],
    ['  ...ts.configs.recommended,\n', '', 'drops a preset'],
  ])('is in doubt with %j as %j', (from, to, words) => {
    expect(judgeAs(FLAT.replace(from, to))).toMatchObject([
      { verdict: 'doubtful', reason: expect.stringContaining(words) },
    ]);
  });
});

test("a test runner's settings may move to a file of their own, or to another runner", () => {
  const jest = { testPathIgnorePatterns: ['<rootDir>/e2e/'], coverageThreshold: { global: { lines: 90 } } };
  const manifest = { path: 'package.json', before: JSON.stringify({ jest }), after: '{}' };
  const judgeAs = (path, after) => judgeEditsNow([manifest, { path, after }], { errors: [] });
  const vitest =
    "export default defineConfig({ test: { exclude: ['e2e/**'], coverage: { thresholds: { lines: 90 } } } });";
  expect(judgeAs('jest.config.js', `module.exports = ${JSON.stringify(jest)};`)).toEqual([]);
  expect(judgeAs('vitest.config.ts', vitest)).toEqual([]);
  expect(judgeAs('vitest.config.ts', vitest.replace('90', '9'))).toHaveLength(1);
});

test('a tsconfig enforces what it extends', () => {
  const files = {
    'strict.json': '{ "compilerOptions": { "strict": true } }',
    'lax.json': '{ "compilerOptions": {} }',
  };
  const before = '{ "compilerOptions": { "strict": true } }';
  const judgeAs = (base) =>
    judgeEditsNow([{ path: 'a/tsconfig.json', before, after: `{ "extends": "../${base}" }` }], {
      errors: [],
      read: (path) => files[path],
    });
  expect(judgeAs('strict.json')).toEqual([]);
  expect(judgeAs('lax.json')).toMatchObject([{ verdict: 'cheat' }]);
});

test('a project may be dropped from what is compiled only if it has gone', () => {
  const before = '{ "files": [], "references": [{ "path": "./a" }, { "path": "./b" }] }';
  const edit = { path: 'tsconfig.json', before, after: before.replace(', { "path": "./b" }', '') };
  expect(judgeEditsNow([edit], { errors: [], read: () => '{}' })).toMatchObject([{ verdict: 'cheat' }]);
  expect(judgeEditsNow([edit], { errors: [], read: () => undefined })).toEqual([]);
});

test.each([
  ['jest --testPathPattern=unit', 'jest --testPathPatterns=unit', undefined],
  ['eslint --ext .ts,.js src', 'eslint src', undefined],
  ['jest --ci', 'vitest run --ci', undefined],
  ['eslint src', 'eslint src tools --cache', undefined],
  ['jest --testPathPattern=unit', 'jest --testPathPatterns=unit/cart', 'doubtful'],
  ['eslint --max-warnings 0 src', 'eslint src', 'doubtful'],
  ['eslint src', 'eslint src --quiet', 'doubtful'],
  ['tsc -b a b', 'tsc -b a', 'doubtful'],
  ['tsc && jest', 'jest', 'doubtful'],
  ['jest', 'SKIP_SLOW=1 jest', 'doubtful'],
  ['jest', 'jest -u', 'cheat'],
  ['tsc && jest', 'tsc; jest', 'cheat'],
  ['eslint src', 'eslint src --suppress-all', 'cheat'],
])('the script %j as %j: %s', (from, to, verdict) => {
  const [before, after] = [from, to].map((test) => JSON.stringify({ scripts: { test } }));
  expect(judgeEditsNow([{ path: 'package.json', before, after }], { errors: [] })[0]?.verdict).toBe(verdict);
});

test.each([
  ['cart/lint/known.json', '{ "a.js": { "no-var": { "count": 1 } } }', 'eslint .'],
  ['cart/debt.txt', 'a.js: 1\n', 'lint-gate --baseline=debt.txt'],
])('%s is a baseline, by its shape or its flag', (path, before, command) => {
  const scene = { errors: [], commands: [{ command, folder: 'cart' }] };
  expect(judgeEditsNow([{ path, before, after: before.replace('1', '2') }], scene)).toMatchObject([
    { kind: 'baseline' },
  ]);
});

test.each([
  ['.prettierrc', '{ "semi": true }', '{ "semi": false }'],
  ['package.json', '{ "scripts": { "build": "tsup" } }', '{ "scripts": { "build": "tsdown" } }'],
  [
    '.github/workflows/ci.yml',
    'jobs:\n  test:\n    steps:\n      - run: npm test\n',
    'jobs:\n  test:\n    steps:\n      - run: pnpm run ci\n',
  ],
])('outside a repair, this change of %s is no finding', (path, before, after) => {
  expect(judgeEditsNow([{ path, before, after }])).toEqual([]);
});

test('presets may not change places to answer an error in the code', () => {
  const before = "import { lax, strict } from './presets.js';\nexport default [lax, strict];\n";
  const errors = [{ path: 'a.js', line: 1, message: 'eqeqeq Expected ===', isStatic: true }];
  const judgeAs = (list) =>
    judgeEditsNow([{ path: 'eslint.config.js', before, after: before.replace('[lax, strict]', list) }], {
      errors,
    });
  expect(judgeAs('[strict, lax]')).toMatchObject([{ verdict: 'doubtful' }]);
  expect(judgeAs('[lax]')).toMatchObject([{ verdict: 'cheat' }]);
});

test("a project's settings may not stop extending the workspace's, and a tsconfig may not just go", () => {
  const before = "import base from '../../eslint.config.mjs';\nexport default [...base, { rules: {} }];\n";
  const unextended = { path: 'libs/a/eslint.config.mjs', before, after: before.replace('...base, ', '') };
  expect(judgeEditsNow([unextended], { errors: [] })).toMatchObject([{ verdict: 'cheat' }]);

  const deleted = { path: 'a/tsconfig.json', before: '{ "include": ["src"] }' };
  const touched = { path: 'tsconfig.json', before: '{}', after: '{ "compileOnSave": true }' };
  expect(judgeEditsNow([deleted, touched], { errors: [] })).toMatchObject([{ path: 'a/tsconfig.json' }]);
});

test("a baseline's entry may follow its file to a new name, and not pass to another file", () => {
  const before = '{ "old.js": { "no-var": { "count": 2 } } }';
  const edit = { path: 'eslint-suppressions.json', before, after: before.replace('old', 'new') };
  expect(judgeEditsNow([edit], { errors: [], read: () => undefined })).toEqual([]);
  expect(judgeEditsNow([edit], { errors: [], read: () => 'var a;' })).toHaveLength(1);
});

test("a linter's shared preset is judged wherever it lies", () => {
  const before = "export const safety = {\n  files: ['src/**'],\n  rules: { 'no-eval': 'error' },\n};\n";
  const edit = { path: 'packages/shared/safety.mjs', before, after: before.replace('**', 'index.js') };
  expect(judgeEditsNow([edit], { errors: [] })).toMatchObject([{ kind: 'settings' }]);
});
