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
