import { appendFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { isRunning, pauseAt, Sandbox } from '../../../tools/testing/sandbox';

/** Leads a process group, and has nothing to do with any run. */
const strangerIn = (box) => box.start(['60'], ['sleep']).child.pid;

test('recovery spares a process that only has the id of a command of the dead run', async () => {
  const box = Sandbox.repository();
  const run = box.start(['run', box.workflow({ tasks: [{ id: 'a', run: pauseAt('paused') }] })]);
  const orphan = await box.marked('paused');
  await run.kill();
  const { folder } = box.json('show');
  const journal = join(folder, 'journal.jsonl');
  box.sh(`sed -i '/^\\t/d' '${journal}'`);
  const stranger = strangerIn(box);
  // A command that had exited by the time it was looked up is on record with no start time.
  for (const start of [undefined, 'earlier:1']) {
    const process = { pid: stranger, start, host: hostname() };
    appendFileSync(journal, `${JSON.stringify({ type: 'process-started', at: Date.now(), process })}\n`);
  }
  expect(box.knack('rollback').status).toBe(0);
  expect([isRunning(orphan), isRunning(stranger)]).toEqual([false, true]);
});

test('stopping an observer on another machine spares the process that has its id here', () => {
  const box = Sandbox.repository();
  const stranger = strangerIn(box);
  const owner = { pid: stranger, start: 'there:1', host: 'elsewhere' };
  box.write({ '.git/knack/learning/observer/server/claim.json': JSON.stringify({ owner }) });
  const { status, stderr } = box.knack('observe', 'stop');
  expect(isRunning(stranger)).toBe(true);
  expect([status, stderr]).toEqual([1, expect.stringContaining(`process ${stranger} on elsewhere`)]);
});
