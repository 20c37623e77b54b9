import { asIfAlone } from '../../../tools/testing/in-process';
import { pauseAt, Sandbox } from '../../../tools/testing/sandbox';
import { preTasksExecution } from './before-tasks';

test("a command from a second terminal does not use Nx's cache while a run edits in place", async () => {
  const box = Sandbox.repository({ 'nx.json': {} });
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const skipsCache = async () => {
    const { value } = await asIfAlone({ cwd: box.root, env: box.env }, async () => {
      await preTasksExecution(undefined, { workspaceRoot: box.root });
      return process.env.NX_SKIP_NX_CACHE === 'true';
    });
    return value;
  };
  const run = box.start(['run', box.workflow({ tasks: [{ id: 'a', run: pauseAt('paused') }] })]);
  await box.marked('paused');
  expect(await skipsCache()).toBe(true);
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('is editing this tree'));
  box.go();
  await run.closed;
  expect(await skipsCache()).toBe(false);
});
