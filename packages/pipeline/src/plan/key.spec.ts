import { Sandbox } from '../../../../tools/testing/sandbox';
import { Files } from '../tools/files';
import { keyFor, whyNotCovered, type KeyedWorkspace } from './key';
import { planStages } from './plan';
import type { Target } from './project';

function keyOf(targets: Record<string, Target>, more: Partial<KeyedWorkspace> = {}, sandbox = new Sandbox()) {
  const workspace = { files: new Files(sandbox.root), namedInputs: {}, overrides: [], ...more };
  const project = { name: 'a', folder: 'libs/a', targets, holdsOthers: false };
  const key = keyFor(workspace, project, planStages(workspace.files, project, {}));
  return { ...key, whyNot: (target: Target) => whyNotCovered(workspace, project, target, key) };
}

const PRODUCTION = { production: ['default', '!{projectRoot}/**/*.spec.ts'] };

test("joins the stages' inputs, with nothing that would narrow them", () => {
  const lint = { cache: true, inputs: ['{workspaceRoot}/rules/*', { externalDependencies: ['eslint'] }] };
  const test = { cache: true, inputs: ['production', '^production', { env: 'TZ' }, { runtime: 'node -v' }] };
  expect(keyOf({ lint, test }, { namedInputs: PRODUCTION })).toMatchObject({
    inputs: [
      '{projectRoot}/**/*',
      '^default',
      '{workspaceRoot}/rules/*',
      { env: 'TZ' },
      { runtime: 'node -v' },
    ],
    uncached: undefined,
  });
});

test("spells out the stages' outputs", () => {
  const outputs = ['{options.report}', '{options.unset}', '{projectRoot}/out', 'plain'];
  const test = { cache: true, outputs, options: { report: 'reports/{projectName}' } };
  expect(keyOf({ test }).outputs).toEqual(
    ['reports/a', 'libs/a/out', 'plain'].map((path) => `{workspaceRoot}/${path}`),
  );
});

test.each<[Target, Partial<KeyedWorkspace>, string]>([
  [{}, {}, 'is not cached'],
  [{ cache: true, dependsOn: ['^build'] }, {}, 'depends on other tasks'],
  [{ cache: true, inputs: ['nothing'] }, {}, '"nothing" is not defined'],
  [
    { cache: true, inputs: ['^all'] },
    { namedInputs: { default: ['{projectRoot}/src/**'], all: ['{projectRoot}/**/*'] } },
    '^all',
  ],
  [
    { cache: true, inputs: ['^production'] },
    { namedInputs: PRODUCTION, overrides: [{ production: [{ env: 'X' }] }] },
    '^production',
  ],
])('gives no key for %j', (test, workspace, reason) => {
  expect(keyOf({ test }, workspace).uncached).toContain(reason);
});

test('follows settings to the files and workspace packages that they name', () => {
  const sandbox = new Sandbox({
    'package.json': '{}',
    'libs/a/tsconfig.json': '{ "extends": "../../configs/strict" } // a comment',
    'configs/strict.json': '{ "extends": "../tsconfig.base.json" }',
    'tsconfig.base.json': '{ "compilerOptions": { "paths": { "b": ["./libs/b/index.ts"] } } }',
    'libs/b/index.ts': '',
    'eslint.config.js': "module.exports = [require('./tools/rules'), require('@our/lint/strict')];",
    'tools/rules.js': "require('./words.json'); require('./rules');",
    'tools/words.json': '[]',
    'tools/lint/strict.js': '',
  });
  sandbox.sh('mkdir -p node_modules/@our && ln -s ../../tools/lint node_modules/@our/lint');
  const paths = [
    'configs/strict.json',
    'eslint.config.js',
    'tools/lint/**/*',
    'tools/rules.js',
    'tools/words.json',
    'tsconfig.base.json',
  ];
  expect(keyOf({}, {}, sandbox).inputs.slice(2)).toEqual([
    ...paths.map((path) => `{workspaceRoot}/${path}`),
    { runtime: expect.stringMatching(/print-versions\.js \. eslint tsc$/) },
  ]);
});

test('says what a cached target lacks', () => {
  const { inputs, whyNot } = keyOf({
    test: { cache: true, inputs: [{ env: 'TZ' }], outputs: ['{projectRoot}/out'] },
  });
  expect(whyNot({ inputs, outputs: ['{projectRoot}/out'] })).toBeUndefined();
  expect(whyNot({})).toBe('its inputs lack {"env":"TZ"}');
  expect(whyNot({ inputs })).toBe('its outputs lack {workspaceRoot}/libs/a/out');
  expect(whyNot({ inputs: [...inputs, '!{projectRoot}/*.md'] })).toContain('may leave out');
});
