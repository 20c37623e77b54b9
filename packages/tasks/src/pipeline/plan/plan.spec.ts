import { type Contents, Sandbox } from '../../../../../tools/testing/sandbox';
import { Files } from './files';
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
