import { REPOSITORY } from '../../tools/testing/sandbox';
import { isHit, resultsOf, statusesOf } from './rig/pipeline';
import { countStarts } from './rig/starts';
import { Workspace } from './rig/workspace';

const noting = (name: string) => ({ command: `echo ${name} >> "$OUT/marks"`, cache: true });

function withPrettier(files): Workspace {
  const workspace = new Workspace('bare', { '.prettierrc': {}, ...files });
  workspace.sh(`cp -r "${REPOSITORY}/node_modules/prettier" node_modules/
    ln -s ../prettier/bin/prettier.cjs node_modules/.bin/prettier`);
  return workspace;
}

test("the pipeline runs what the workspace's CI runs, and no more", () => {
  const targets = Object.fromEntries(
    ['test:eslint', 'test:lib', 'test', 'build'].map((name) => [name, noting(name)]),
  );
  const workspace = withPrettier({
    '.github/workflows/pr.yml':
      'on: pull_request\njobs:\n  a:\n    steps:\n      - run: npx nx format:check && npm run pr\n',
    'package.json': { name: 'bare', scripts: { pr: 'nx affected -t test:eslint test:lib build' } },
    'a/project.json': { name: 'a', targets },
    'a/tsconfig.json': {},
    'a/old.js': 'var   untidy',
  });
  expect(workspace.passes('g', 'nx-knack:init')).toMatch(/lint +test:eslint\n +typecheck +none/);
  workspace.passes('run', 'a:pipeline');
  expect(statusesOf(workspace, 'a')).toEqual(['passed', 'passed', 'skipped', 'passed', 'passed']);
  expect(workspace.marks()).toEqual(['test:eslint', 'test:lib', 'build']);

  const starts = countStarts(workspace);
  workspace.passes('run', 'a:pipeline');
  expect(starts()).toBe(2);

  workspace.write({ 'a/[new].js': 'var   untidy' });
  expect(workspace.nx('run', 'a:pipeline').status).toBe(1);
  expect(resultsOf(workspace, 'a').stages[0].digest).toContain('a/[new].js');
  workspace.passes('run', 'a:pipeline:fix');
  expect([workspace.read('a/[new].js'), workspace.read('a/old.js')]).toEqual([
    'var untidy;\n',
    'var   untidy',
  ]);
});

test('--stages may leave out a supplied tool, and its pass stands for no other stages', () => {
  const workspace = withPrettier({
    'a/project.json': { name: 'a', targets: { lint: noting('lint') } },
    'a/old.js': 'var   untidy',
  });
  expect([1, 2].map(() => isHit(workspace.nx('run', 'a:pipeline', '--stages=lint')))).toEqual([false, true]);
  expect(workspace.nx('run', 'a:pipeline').status).toBe(1);
});

test("a supplied stage waits for its dependencies' builds, and has the project's .env", () => {
  const workspace = new Workspace('bare', {
    '.gitignore': 'node_modules\n.nx\ndist\n',
    'lib/package.json': { name: 'lib', main: 'dist/index.js' },
    'lib/project.json': {
      name: 'lib',
      targets: { build: { command: 'mkdir -p lib/dist && touch lib/dist/index.js' } },
    },
    'app/project.json': { name: 'app', implicitDependencies: ['lib'] },
    'app/jest.config.js': '',
    'app/.env': 'URL=here\n',
  });
  workspace.write({
    'node_modules/.bin/jest': '#!/bin/sh\ntest -e ../lib/dist/index.js && test "$URL" = here\n',
  });
  workspace.sh('chmod +x node_modules/.bin/jest');
  workspace.passes('run', 'app:pipeline');
  expect(statusesOf(workspace, 'app')[3]).toBe('passed');
});

test('a recorded configuration is run, and a target that no project has is refused', () => {
  const test = { command: 'true', configurations: { ci: { command: 'exit 3' } } };
  const workspace = new Workspace('bare', {
    'a/project.json': { name: 'a', targets: { lint: noting('lint'), test } },
  });
  const withTests = (entry) => {
    workspace.write({ '.knack/config.json': { checks: { test: [entry] } } });
    return workspace.nx('run', 'a:pipeline');
  };
  expect(withTests({ target: 'test', configuration: 'ci' })).toMatchObject({
    status: 1,
    text: expect.stringContaining('nx run a:test:ci'),
  });
  expect(withTests('tset')).toMatchObject({
    status: 1,
    text: expect.stringContaining('"checks.test" lists "tset", which no project has'),
  });
});
