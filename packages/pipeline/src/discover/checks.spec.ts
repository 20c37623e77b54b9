import { Sandbox } from '../../../../tools/testing/sandbox';
import { Files } from '../tools/files';
import { discoverChecks } from './checks';

const TARGETS = {
  lint: { command: 'eslint .' },
  'lint:fix': { command: 'eslint --fix .' },
  typecheck: { command: 'tsc' },
  test: { command: 'vitest', configurations: { ci: {} } },
  'test:eslint': { command: 'eslint src' },
  'test:types': { command: 'tsc' },
  'test:lib': { command: 'vitest' },
  spec: { command: 'node run.js' },
  sanity: { command: 'jest' },
  build: {},
  e2e: {},
  deploy: {},
};
const OFF = { format: [], lint: [], typecheck: [], test: [] };

function discover(files, targets = TARGETS, defaults = []) {
  const projects = [
    { name: '@shop/cart', folder: 'libs/cart', targets, holdsOthers: false },
    { name: 'demo', folder: 'examples/demo', targets, holdsOthers: false },
  ];
  const sources = { 'libs/cart/index.ts': '', 'examples/demo/index.ts': '' };
  return discoverChecks(new Files(new Sandbox({ ...sources, ...files }).root), projects, defaults);
}

const ci = (...steps) => ({
  '.github/workflows/ci.yml': {
    on: ['pull_request'],
    jobs: { main: { steps: steps.map((run) => (run.run ? run : { run })) } },
  },
});

test.each([
  ['npx nx affected -t lint test build', { lint: ['lint'], test: ['test'], build: ['build'] }],
  [
    'pnpm exec nx run-many --targets=test:eslint,test:types,test:lib --parallel 3',
    { lint: ['test:eslint'], typecheck: ['test:types'], test: ['test:lib'] },
  ],
  [
    'yarn nx affected --target lint --base=${{ github.base_ref }}\nyarn nx affected:test',
    { lint: ['lint'], test: ['test'] },
  ],
  [
    'npx nx-cloud record -- nx format:check && bun nx run-many -t sanity spec',
    { format: 'changed', test: ['sanity', 'spec'] },
  ],
  [
    'nx --verbose run-many -t test -c ci\nnx run-many -t lint || true',
    { test: [{ target: 'test', configuration: 'ci' }] },
  ],
  ['nx run demo:test:ci', { test: [{ target: 'test', configuration: 'ci', projects: ['demo'] }] }],
  ['nx run-many -t test:eslint && make test', { lint: ['test:eslint'], test: ['test'] }],
  [
    'nx run-many -t build ${{ env.MORE }}',
    { lint: ['lint'], typecheck: ['typecheck'], test: ['test'], build: ['build'] },
  ],
  ['pnpm -r run typecheck', { typecheck: ['typecheck'] }],
  [
    'npx nx run-many -t build --exclude="examples/**"',
    { build: [{ target: 'build', projects: ['!directory:examples/**'] }] },
  ],
  [
    'npx nx run cart:test:lib; npx nx lint demo',
    { lint: [{ target: 'lint', projects: ['demo'] }], test: [{ target: 'test:lib', projects: ['*/cart'] }] },
  ],
  ['npx nx lint demo; npx nx run-many -t lint', { lint: ['lint'] }],
])('a CI that runs `%s` has those checks and no others', (command, checks) => {
  expect(discover(ci(command)).checks).toEqual({ ...OFF, ...checks });
});

test("the root's scripts are followed, and one that calls itself ends", () => {
  const scripts = {
    'test:pr': 'pnpm run inner --base=main && pnpm test:pr',
    inner: 'nx affected -t test:lib',
  };
  expect(discover({ ...ci('pnpm run test:pr'), 'package.json': { scripts } })).toMatchObject({
    checks: { ...OFF, test: ['test:lib'] },
    source: '.github/workflows/ci.yml',
  });
});

test('a linter that CI runs by itself is left to be supplied, unless it writes', () => {
  const discoverWith = (lint) => discover(ci(lint, 'npx nx run-many -t test')).checks;
  expect(discoverWith('npx eslint .')).toEqual({ format: [], typecheck: [], test: ['test'] });
  expect(discoverWith('npx eslint --fix .')).toEqual({ ...OFF, test: ['test'] });
});

test.each(['prettier --write .', 'nx format:write', 'biome format --write .'])(
  'a workflow that runs `%s` on each pull request keeps the format stage on',
  (format) => {
    const { checks, source } = discover({
      ...ci('npx nx run-many -t test'),
      'package.json': { scripts: { format } },
      '.github/workflows/autofix.yml': {
        on: ['pull_request'],
        jobs: { fix: { steps: [{ run: 'pnpm run format' }] } },
      },
    });
    expect(checks).toEqual({ lint: [], typecheck: [], test: ['test'] });
    expect(source).toContain('autofix.yml');
  },
);

test('what is no check of a pull request is left out, with the reason', () => {
  const { checks, notes } = discover({
    ...ci('nx run-many -t test e2e deploy lint:fix missing', {
      run: 'nx run-many -t typecheck',
      'continue-on-error': true,
    }),
    '.github/workflows/release.yml': {
      on: { push: {} },
      jobs: { main: { steps: [{ run: 'nx run-many -t build' }] } },
    },
    '.github/workflows/broken.yml': 'on: [pull_request\n',
  });
  expect(checks).toEqual({ ...OFF, test: ['test'] });
  expect(notes.join('\n')).toMatch(
    /broken\.yml:1[^]*e2e: end-to-end[^]*deploy: it does not look[^]*lint:fix/,
  );
});

test.each([
  [
    '.gitlab-ci.yml',
    '\ufeffcheck:\r\n  before_script: !reference [.setup, script]\r\n  script:\r\n    - npx nx affected -t lint test\r\n',
  ],
  [
    '.circleci/config.yml',
    'jobs:\n  main:\n    steps:\n      - run:\n          command: npx nx affected -t lint test\n',
  ],
  ['azure-pipelines.yml', 'steps:\n  - script: npx nx affected -t lint test\n'],
  [
    '.github/workflows/a.yaml',
    'on: push\njobs:\n  main:\n    strategy:\n      matrix: { target: [lint, test] }\n    steps:\n      - run: npx nx affected -t ${{ matrix.target }}\n',
  ],
  [
    '.github/workflows/b.yml',
    'on: pull_request\njobs:\n  main:\n    steps:\n      - uses: ./.github/check\n',
  ],
])('%s is read', (file, text) => {
  const action = { '.github/check/action.yml': { runs: { steps: [{ run: 'nx affected -t lint test' }] } } };
  expect(discover({ ...action, [file]: text }).checks).toEqual({ ...OFF, lint: ['lint'], test: ['test'] });
});

test("with no CI, the root's scripts count, and then the targets", () => {
  const files = {
    'package.json': { scripts: { test: 'nx run-many -t test:lib', ship: 'nx run-many -t spec' } },
  };
  expect(discover(files, TARGETS, ['build']).checks).toEqual({
    lint: ['lint'],
    typecheck: ['typecheck'],
    test: ['test:lib'],
    build: ['build'],
  });
});

test('with no CI, a stage that is supplied stays so', () => {
  expect(discover({ 'eslint.config.js': '' }, { 'test:lib': TARGETS['test:lib'] }).checks).toEqual({
    test: ['test:lib'],
  });
});

test('a CI that runs the pipeline turns no stage off', () => {
  expect(discover(ci('nx affected -t pipeline build'), { build: {} }).checks).toEqual({});
});

test('a shell script of the repository is followed', () => {
  const script = { 'tools/ci.sh': '#!/bin/sh\nset -e\nnpx nx affected -t test:lib\n./tools/ci.sh\n' };
  for (const command of ['./tools/ci.sh', 'bash tools/ci.sh'])
    expect(discover({ ...ci(command), ...script }).checks).toEqual({ ...OFF, test: ['test:lib'] });
});
