// The generator here stands in for TypeScript's. generated.spec.ts has the real one.
import { scripted } from '../../tools/testing/agents';
import { Workspace } from './rig/workspace';

const GENERATOR = `module.exports = (tree) => {
  const references = tree.children('libs').sort().map((name) => ({ path: './libs/' + name }));
  const config = JSON.parse(tree.read('tsconfig.json', 'utf8'));
  if (JSON.stringify(config.references) === JSON.stringify(references)) return;
  tree.write('tsconfig.json', JSON.stringify({ ...config, references }));
  return { outOfSyncMessage: 'References are missing.' };
};`;
const typecheck = { command: 'test ! -e libs/cart/broken', syncGenerators: ['@nx/js:typescript-sync'] };
const ADD_TAX = `mkdir ../tax; echo '{"name":"tax"}' > ../tax/project.json; echo {} > ../tax/tsconfig.json`;

function shop(flow, files = {}) {
  return new Workspace('bare', {
    'node_modules/@nx/js/package.json': { name: '@nx/js', version: '1.0.0', generators: './generators.json' },
    'node_modules/@nx/js/generators.json': {
      generators: { 'typescript-sync': { factory: './sync', schema: './schema.json' } },
    },
    'node_modules/@nx/js/schema.json': { properties: {} },
    'node_modules/@nx/js/sync.js': GENERATOR,
    'tsconfig.json': '{"compilerOptions":{"strict":true},"references":[{"path":"./libs/cart"}]}',
    'libs/cart/project.json': { name: 'cart', targets: { typecheck } },
    'libs/cart/tsconfig.json': {},
    'libs/cart/agent-workflow.yaml': { cache: false, ...flow },
    ...files,
  });
}

test("a codemod's new library is synced, outside `writes` too, and in CI, where Nx does not ask", () => {
  const workspace = shop({
    writes: '..',
    tasks: [{ id: 'add', run: ADD_TAX }],
    verify: [{ nx: 'typecheck' }],
  });
  workspace.env.CI = 'true';
  workspace.passes('run', 'cart:agent-workflow');
  expect(workspace.read('tsconfig.json')).toContain('./libs/tax');
  expect(workspace.knack('rollback').status).toBe(0);
  expect(workspace.status()).toEqual([]);
});

test("an agent's own sync is kept, and a setting that it loosens with that is not", () => {
  const mend = 'rm broken; mkdir ../tax; touch ../tax/index.ts; nx sync';
  const agents = scripted('a', `${mend}; sed -i s/true/false/ ../../tsconfig.json`, mend);
  const workspace = shop(
    { writes: '../..', tasks: [{ id: 'repair', fix: { nx: 'typecheck' } }] },
    { 'libs/cart/broken': '', '.knack/config.json': { agents, defaultAgent: 'a' } },
  );
  expect(workspace.passes('run', 'cart:agent-workflow')).toContain('fixed by a, attempt 2');
  expect(workspace.read('tsconfig.json')).toMatch(/"strict":true.*libs\/tax/);
});
