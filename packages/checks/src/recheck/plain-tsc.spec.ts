import { Sandbox } from '../../../../tools/testing/sandbox';
import { findPlainTsc } from './plain-tsc';

function find(result: object, targets = {}) {
  const box = new Sandbox({
    'package.json': { scripts: { types: 'tsc -p lib', vue: 'vue-tsc' } },
    'lib/tsconfig.json': {},
    '.nx/workspace-data/project-graph.json': { nodes: { lib: { data: { root: 'lib', targets } } } },
  });
  const site = { workspace: box.root, job: { folder: '' }, context: { env: {} } };
  return findPlainTsc({ cwd: box.root, ...result }, site)?.config.slice(box.root.length + 1);
}

test.each([
  ['npx tsc --noEmit --pretty false', 'tsconfig.json'],
  ['cd lib && tsc -b tsconfig.lib.json', 'lib/tsconfig.lib.json'],
  ['npm run types', 'lib/tsconfig.json'],
])('`%s` is plain tsc', (command, config) => expect(find({ command })).toBe(config));

test.each([
  'npm run vue',
  'npm run types -- --strict',
  'tsc --strict',
  'tsc a.ts',
  'tsc -b one two',
  'tsc | head',
  'node generate.js && tsc',
])('`%s` is not', (command) => expect(find({ command })).toBeUndefined());

test.each([
  ['tsc --build tsconfig.lib.json', 'lib/tsconfig.json'],
  ['node generate.js', undefined],
])('a task that depends on `%s`', (command, config) => {
  const typecheck = {
    options: { command: 'tsc --build --emitDeclarationOnly', cwd: 'lib' },
    dependsOn: ['before'],
  };
  const result = { command: 'nx run lib:typecheck', task: { project: 'lib', target: 'typecheck' } };
  expect(find(result, { typecheck, before: { command } })).toBe(config);
});
