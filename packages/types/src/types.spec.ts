import { isRunning, REPOSITORY, Sandbox, until } from '../../../tools/testing/sandbox';
import { Types } from './types';

const SAY_PID = "require('fs').appendFileSync(process.env.OUT + '/pid', process.pid + '\\n');";
const HANG = `${SAY_PID} for (;;);`;

function withTypeScript(version: string, code: string): Sandbox {
  return new Sandbox({
    'node_modules/typescript/package.json': { version },
    'node_modules/typescript/index.js': code,
  });
}

function openTypes(box: Sandbox, { patienceMs = undefined, env = {} } = {}) {
  const logged: string[] = [];
  const log = (message: string) => void logged.push(message);
  const logger = { debug: log, info: log, warn: log, error: log };
  const controller = new AbortController();
  const context = { runId: 'test', env: { ...box.env, ...env }, logger, signal: controller.signal };
  const types = new Types(context, patienceMs);
  return { types, logged, controller, ask: () => types.listErrors({ config: box.path('tsconfig.json') }) };
}

test.each([
  ['the workspace has no TypeScript', () => new Sandbox()],
  ['TypeScript 7.0.2 is not supported', () => withTypeScript('7.0.2', '')],
])('no worker starts if %s', async (reason, makeBox) => {
  const { ask, logged } = openTypes(makeBox(), { env: { NODE_PATH: `${REPOSITORY}/node_modules` } });
  expect(await ask()).toBeUndefined();
  expect(logged).toEqual([expect.stringContaining(reason)]);
});

test('a worker that runs out of memory gives no answer, and is not started again', async () => {
  const box = withTypeScript('6.0.0', `${SAY_PID} for (const kept = []; ; ) kept.push(Array(1e5).fill(0));`);
  const { ask, logged } = openTypes(box, { env: { NODE_OPTIONS: '--max-old-space-size=32' } });
  expect(await Promise.all([ask(), ask()])).toEqual([undefined, undefined]);
  expect(logged.at(-1)).toContain('its process ended');
  expect(box.marks('pid')).toHaveLength(1);
});

test('a worker that hangs gives no answer', async () => {
  const { ask, logged } = openTypes(withTypeScript('6.0.0', HANG), { patienceMs: 200 });
  expect(await ask()).toBeUndefined();
  expect(logged.at(-1)).toContain('no answer in 0.2 s');
});

test('an abort ends a busy worker', async () => {
  const box = withTypeScript('6.0.0', HANG);
  const { ask, controller } = openTypes(box);
  const answer = ask();
  const pid = await box.marked('pid');
  controller.abort();
  expect(await answer).toBeUndefined();
  expect(isRunning(pid)).toBe(false);
});

test('a TypeScript that an install has replaced gets a new worker', async () => {
  const box = withTypeScript('5.9.0', SAY_PID);
  const { ask, types } = openTypes(box);
  await ask();
  box.write({ 'node_modules/typescript/package.json': { version: '6.0.0' } });
  await ask();
  await types.close();
  expect(box.marks('pid').map(isRunning)).toEqual([false, false]);
});

test('a busy worker ends by itself when its parent is killed', async () => {
  const box = withTypeScript('6.0.0', HANG);
  const script = `const { Types } = require('${REPOSITORY}/dist/packages/types/src');
    const context = { env: process.env, logger: console, signal: new AbortController().signal };
    new Types(context).listErrors({ config: '${box.path('tsconfig.json')}' });`;
  const parent = box.start(['-e', script], [process.execPath]);
  const pid = await box.marked('pid');
  await parent.kill();
  await until(() => !isRunning(pid), 'the end of the worker');
});
