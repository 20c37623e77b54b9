import { type Contents, Sandbox } from '../../../../tools/testing/sandbox';
import { Files } from '../tools/files';
import { withBuilds } from './builds';
import { planFixes, planStages } from './plan';
import { type Choices, describeTarget, type Project, type Target } from './project';

function setUp(contents: Contents, targets: Record<string, Target> = {}, more: Partial<Project> = {}) {
  const files = new Files(new Sandbox(contents).root);
  return { files, project: { name: 'a', folder: 'libs/a', targets, holdsOthers: false, ...more } };
}

/** For each stage: its target, its tools' command lines, or why it is skipped. */
function plan({ files, project }: ReturnType<typeof setUp>, choices: Choices = {}) {
  const entries = planStages(files, project, choices).map((one) => {
    if (one.by === 'nothing') return [one.stage, `skip: ${one.reason}`];
    if (one.by === 'targets')
      return [one.stage, one.names.map(describeTarget).join() + (one.mayWrite ? '?' : '')];
    const lines = one.uses.flatMap(({ tool, check, cwd }) =>
      check.map((args) => `${cwd}> ${tool.name} ${args.join(' ')}`),
    );
    return [one.stage, lines.join('; ')];
  });
  return Object.fromEntries(entries) as Record<string, string>;
}

const PRETTIER = { '.prettierrc': '{}', 'libs/a/src/index.ts': '' };
const SUPPLIED = '> prettier --check libs/a';

describe("a project's own format target", () => {
  test.each([
    ['prettier --check .', 'format'],
    ['prettier -l src', 'format'],
    ['biome format .', 'format'],
    ['ruff format --check . && black --diff .', 'format'],
    ['nx format:check', 'format'],
    ['prettier --write .', SUPPLIED],
    ['prettier -l -w .', SUPPLIED],
    ['biome check --write', SUPPLIED],
    ['ruff format .', SUPPLIED],
    ['prettier --check . || prettier --write .', SUPPLIED],
    ['node tidy.js', 'format?'],
    ['prettier --check . && node tidy.js', 'format?'],
  ])('`%s` gives %s', (command, expected) => {
    expect(plan(setUp(PRETTIER, { format: { options: { command } } })).format).toBe(expected);
  });

  test('is judged by its script, and in its default configuration', () => {
    const script = { executor: 'nx:run-script', options: { script: 'format' } };
    const manifest = { 'libs/a/package.json': { scripts: { format: 'prettier --write .' } } };
    expect(plan(setUp({ ...PRETTIER, ...manifest }, { format: script })).format).toBe(SUPPLIED);
    const format = {
      options: { check: true },
      defaultConfiguration: 'w',
      configurations: { w: { write: true } },
    };
    expect(plan(setUp(PRETTIER, { format })).format).toBe(SUPPLIED);
  });

  test('gives way to its checking twin', () => {
    const format = { command: 'prettier --write .' };
    const twin = { command: 'prettier --check .' };
    expect(plan(setUp(PRETTIER, { format, 'format:check': twin })).format).toBe('format:check');
  });

  test('is skipped if it writes and no formatter is known', () => {
    expect(plan(setUp({ 'libs/a/main.rs': '' }, { format: { command: 'cargo fmt' } })).format).toBe(
      'skip: the target format writes, and no JavaScript, TypeScript or Python',
    );
  });
});

test('does not run a lint target that fixes, nor the placeholder of npm init', () => {
  const contents = {
    'eslint.config.mjs': '',
    'libs/a/package.json': { scripts: { test: 'echo "Error: no test specified" && exit 1' } },
  };
  const test = { executor: 'nx:run-script', options: { script: 'test' } };
  expect(plan(setUp(contents, { lint: { command: 'eslint --fix .' }, test }))).toMatchObject({
    lint: 'libs/a> eslint .',
    test: 'skip: no test target, and not set up for vitest or jest',
  });
});

test('follows the choices, and names a target that is not there', () => {
  const workspace = setUp(PRETTIER, { test: {}, 'test-all': {} });
  expect(plan(workspace, { stages: ['test'], use: { test: 'test-all' } })).toMatchObject({
    format: 'skip: not among the chosen stages',
    test: 'test-all',
  });
  expect(() => plan(workspace, { use: { test: 'test-al' } })).toThrow(
    /"use.test" names .* Did you mean "test-all"/,
  );
});

describe('the tools', () => {
  test('are those with the nearest settings, and then those that are dependencies', () => {
    const stages = plan(
      setUp({
        ...PRETTIER,
        'package.json': { devDependencies: { jest: '1', eslint: '1' } },
        'libs/a/biome.json': '{}',
        'libs/a/vite.config.ts': 'export default { test: {} }',
      }),
    );
    expect(stages).toMatchObject({
      format: 'libs/a> biome format .',
      lint: 'libs/a> biome lint .',
      test: 'libs/a> vitest run --coverage.enabled=false',
    });
  });

  test("are of the project's languages, one for each", () => {
    const root = {
      '.prettierrc': '{}',
      'pyproject.toml': '[tool.ruff]\n[dependency-groups]\ndev = ["pyright>=1", "pytest-cov"]',
    };
    expect(plan(setUp({ ...root, 'libs/a/src/a/main.py': '' }))).toMatchObject({
      format: 'libs/a> ruff format --check --no-cache .',
      typecheck: 'libs/a> pyright ',
      test: 'skip: no test target, and not set up for pytest',
    });
    expect(plan(setUp({ ...root, 'libs/a/a.py': '', 'libs/a/a.js': '' })).format).toMatch(
      /prettier .*; .*ruff /,
    );
  });

  test("hold a runner with settings at the root to the project's folder", () => {
    const workspace = setUp({ 'jest.config.js': '', 'libs/[id]/a.js': '' }, {}, { folder: 'libs/[id]' });
    expect(plan(workspace).test).toBe('> jest --ci (^|/)libs/\\[id\\]/ --coverage=false');
  });

  test('check what a tsconfig.json only lists, and leave project references to a target', () => {
    const listing = { 'libs/a/tsconfig.json': { files: [], references: [{ path: './tsconfig.lib.json' }] } };
    expect(plan(setUp({ ...listing, 'libs/a/tsconfig.lib.json': {} })).typecheck).toContain(
      '--project libs/a/tsconfig.lib.json --noEmit',
    );
    const chained = { 'libs/a/tsconfig.lib.json': { references: [{ path: '../b' }] } };
    expect(plan(setUp({ ...listing, ...chained })).typecheck).toMatch(/^skip: .*tsc --build/);
  });

  test('are not supplied to a project that holds others', () => {
    expect(plan(setUp(PRETTIER, {}, { holdsOthers: true })).format).toMatch(/^skip: .*projects below/);
  });
});

test("fixes come from a project's own writing target, or else from its tools", () => {
  const { files, project } = setUp(
    { ...PRETTIER, 'eslint.config.js': '' },
    { lint: { command: 'eslint .' }, format: { command: 'prettier --write .' } },
  );
  expect(planFixes(files, project, {})).toMatchObject([
    { stage: 'lint', target: undefined, uses: [{ fix: ['--fix', '.'] }] },
    { stage: 'format', target: { target: 'format' }, uses: [] },
  ]);
});

describe('a tool that a target runs already', () => {
  const TOOLS = {
    'eslint.config.js': '',
    'vitest.config.ts': '',
    'libs/a/tsconfig.json': {},
    'libs/a/index.ts': '',
  };
  const commands = (lines) =>
    Object.fromEntries(Object.entries(lines).map(([name, command]) => [name, { command }]));

  test('is not supplied, whatever the target is called', () => {
    const targets = commands({
      'test:eslint': 'eslint ./src',
      'test:types:old': 'node ../../node_modules/typescript5/lib/tsc.js',
      'test:types': 'tsc',
      build: 'tsc -p tsconfig.build.json',
      'test:lib:dev': 'vitest --watch',
      bench: 'vitest bench',
      'test:lib': 'vitest',
    });
    expect(plan(setUp(TOOLS, targets))).toMatchObject({
      lint: 'test:eslint',
      typecheck: 'test:types',
      test: 'test:lib',
    });
    expect(plan(setUp(TOOLS, { unit: { executor: '@nx/vitest:test' } })).test).toBe('unit');
  });

  test('is supplied where its only targets edit or watch', () => {
    const targets = commands({ tidy: 'eslint --fix .', tdd: 'vitest --watch' });
    expect(plan(setUp(TOOLS, targets))).toMatchObject({
      lint: 'libs/a> eslint .',
      test: expect.stringContaining('> vitest run'),
    });
  });
});

describe('the recorded checks', () => {
  const targets = { lint: {}, 'test:eslint': {}, 'test:knip': {}, test: {}, build: {} };
  const named = (...names) => names.map((target) => ({ target }));
  const project = () => setUp({ ...PRETTIER, 'libs/a/tsconfig.json': {} }, targets);

  test('decide the stages that they name, and nothing is supplied to those', () => {
    const recorded = {
      format: [],
      lint: named('test:eslint', 'test:knip', 'other'),
      typecheck: named('types'),
      build: [{ target: 'build', configuration: 'absent' }],
    };
    expect(plan(project(), { recorded })).toEqual({
      format: expect.stringMatching(/^skip: .knack.config.json lists no format target/),
      lint: 'test:eslint,test:knip',
      typecheck: expect.stringMatching(/^skip: /),
      test: 'test',
      build: 'build',
    });
  });

  test('yield to "use", and there is no build stage unless one is asked for', () => {
    const stages = plan(project(), { recorded: { lint: named('test:eslint') }, use: { lint: 'lint' } });
    expect([stages.lint, stages.build]).toEqual(['lint', undefined]);
    expect(plan(project(), { stages: ['build'] }).build).toBe('build');
  });
});

test('ESLint starts where its suppressions are', () => {
  const files = { 'eslint.config.js': '', 'eslint-suppressions.json': {}, 'libs/a/index.ts': '' };
  expect(plan(setUp(files)).lint).toBe('> eslint libs/a');
  expect(plan(setUp({ ...files, 'libs/a/eslint-suppressions.json': {} })).lint).toBe('libs/a> eslint .');
});

test('oxlint and oxfmt are supplied by their settings, and a bare oxfmt is known to write', () => {
  const files = {
    '.oxlintrc.json': {},
    '.oxfmtrc.json': {},
    'package.json': { devDependencies: { prettier: '3' } },
    'libs/a/index.ts': '',
  };
  expect(plan(setUp(files, { format: { command: 'oxfmt .' } }))).toMatchObject({
    format: '> oxfmt --check libs/a',
    lint: '> oxlint libs/a',
  });
});

test('a supplied stage waits for the dependencies that are imported from their builds', () => {
  const { files, project } = setUp({
    ...PRETTIER,
    'libs/a/tsconfig.json': {},
    'libs/built/package.json': { exports: { '.': { types: './dist/index.d.ts' } } },
    'libs/declared/package.json': { main: 'bundle/index.js' },
    'libs/source/package.json': { main: 'src/index.ts' },
  });
  const dependencies = ['built', 'declared', 'source'].map((name) => ({
    name,
    folder: `libs/${name}`,
    targets: { build: name === 'declared' ? { outputs: ['{projectRoot}/bundle/**/*.js'] } : {} },
  }));
  const buildsWith = (defaults) =>
    withBuilds(files, planStages(files, project, {}), dependencies, defaults).map(({ builds }) => builds);
  expect(buildsWith({})).toEqual([undefined, undefined, ['built', 'declared'], undefined]);
  expect(buildsWith({ typecheck: { dependsOn: ['^build'] } })[2]).toEqual(['built', 'declared', 'source']);
});
