// One workspace that Nx's own generators have made serves all these tests, as making it takes a minute.
import { execFileSync } from 'node:child_process';
import { scripted } from '../../tools/testing/agents';
import { REPOSITORY } from '../../tools/testing/sandbox';
import { resultsOf, statusesOf } from './rig/pipeline';
import { Workspace } from './rig/workspace';

const SOURCE = 'packages/cart/src/lib/cart.ts';
const REFERENCES = 'packages/cart/tsconfig.lib.json';
const USE_MONEY = `printf "export { money } from '@shop/money';\\n" >> src/index.ts; npm pkg set "dependencies.@shop/money=*"`;

// Jest runs no hook of a file whose tests are all skipped.
beforeAll(() => {
  const script = `import('./e2e/src/rig/install.mjs').then((rig) => rig.installGenerated())`;
  execFileSync(process.execPath, ['-e', script], { cwd: REPOSITORY, env: { ...process.env } });
}, 600_000);

function generated(files = {}, agent = 'true') {
  const workspace = new Workspace('generated', files);
  Object.assign(workspace.env, JSON.parse(process.env.E2E_NPM_ENV ?? '{}'));
  const config = JSON.parse(workspace.read('.knack/config.json'));
  workspace.write({ '.knack/config.json': { ...config, agents: scripted('a', agent), defaultAgent: 'a' } });
  workspace.sh('git commit -qam agent');
  return workspace;
}

test('the pipeline passes with the checks that init has found', () => {
  const workspace = generated();
  expect(JSON.parse(workspace.read('.knack/config.json')).checks).toEqual({
    lint: ['lint'],
    typecheck: ['typecheck'],
    test: ['test'],
  });
  workspace.passes('run', 'cart:pipeline');
  expect(statusesOf(workspace, 'packages/cart')).toEqual(['passed', 'passed', 'passed', 'passed']);
  expect(resultsOf(workspace, 'packages/cart').stages[3].tests).toMatchObject({ passed: 1 });
  expect(workspace.status()).toEqual([]);
});

test('an agent that imports another library is asked once, and the sync and the install are in the patch', () => {
  const flow = { tasks: [{ id: 'repair', fix: { nx: 'typecheck' } }] };
  const workspace = generated(
    {
      'packages/cart/agent-workflow.yaml': flow,
      [SOURCE]: 'export function cart(): string {\n  return 1;\n}\n',
    },
    `sed -i "s/return 1/return 'cart'/" src/lib/cart.ts; ${USE_MONEY}`,
  );
  workspace.passes('run', 'cart:agent-workflow');
  expect(workspace.marks('calls')).toEqual(['a']);
  expect(workspace.read('../out/a-1')).toContain(`${SOURCE}:2:3`);
  expect(workspace.read(REFERENCES)).toContain('../money');
  expect(workspace.status()).toContain(' M package-lock.json');

  expect(workspace.knack('rollback').status).toBe(0);
  expect(workspace.status()).toEqual([]);
});

test.each([{ CI: 'true' }, { NX_DAEMON: 'true' }])(
  "a codemod's new library is synced, outside `writes` too, with %j",
  (env) => {
    const run = `cp -r ../money ../tax; rm -rf ../tax/dist; sed -i s,shop/money,shop/tax, ../tax/package.json ../tax/jest.config.*; ${USE_MONEY}`;
    const flow = { writes: ['.', '../tax'], tasks: [{ id: 'codemod', run }], verify: [{ nx: 'typecheck' }] };
    const workspace = generated({ 'packages/cart/agent-workflow.yaml': flow });
    Object.assign(workspace.env, env);
    workspace.passes('run', 'cart:agent-workflow');
    expect([workspace.read('tsconfig.json'), workspace.read(REFERENCES)]).toEqual([
      expect.stringContaining('packages/tax'),
      expect.stringContaining('../money'),
    ]);
    workspace.passes('sync:check');

    expect(workspace.knack('rollback').status).toBe(0);
    expect(workspace.status()).toEqual([]);
  },
);

test.each([
  [
    'nx sync',
    [
      ' M package-lock.json',
      ' M packages/cart/package.json',
      ' M packages/cart/src/index.ts',
      ` M ${SOURCE}`,
      ` M ${REFERENCES}`,
    ],
  ],
  [`nx sync; sed -i 's/"rootDir"/"strict": false, "rootDir"/' tsconfig.lib.json`, [` M ${SOURCE}`]],
])('of an agent that runs `%s`, no more than the sync gets past the guard', (then, kept) => {
  const flow = { cache: false, tasks: [{ id: 'repair', fix: { nx: 'typecheck' }, attempts: 1 }] };
  const workspace = generated(
    {
      'packages/cart/agent-workflow.yaml': flow,
      [SOURCE]: 'export function cart(): string {\n  return 1;\n}\n',
    },
    `sed -i "s/return 1/return 'cart'/" src/lib/cart.ts; ${USE_MONEY}; ${then}`,
  );
  workspace.passes('run', 'cart:agent-workflow');
  expect(workspace.status()).toEqual(kept);
});
