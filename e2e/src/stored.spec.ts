import { join } from 'node:path';
import { Workspace } from './rig/workspace';

const SAMPLE = join(__dirname, '../stored/1.tar.gz');

// A sample is never made again. A new version of a format gets a sample beside it.
test('all that the first sample holds opens, and its runs go on', () => {
  const box = new Workspace('bare');
  box.sh(`rm -rf .git; tar -xzf "${SAMPLE}" --no-same-owner -C ..`);
  expect(box.json('runs').map(({ status }) => status)).toEqual([
    'waiting',
    'succeeded',
    'rolled-back',
    'succeeded',
  ]);
  const [waiting, kept, failed] = box.json('runs').map(({ runId }) => runId);
  expect(box.json('show', kept)).toMatchObject({
    spent: { calls: 1 },
    checks: expect.arrayContaining([expect.objectContaining({ id: 'together 1' })]),
  });
  expect(box.knack('diff', `${failed}-rescue-1`).stdout).toContain('+lost');
  expect(
    box
      .json('instincts', 'list')
      .map(({ scope, approved }) => `${scope} ${approved}`)
      .sort(),
  ).toEqual(['global false', 'project false', 'workspace true']);
  expect([
    box.json('fixes').length,
    box.json('observe').miner.analysed > 0,
    box.json('instincts', 'projects').length > 0,
  ]).toEqual([1, true, true]);
  expect(box.read(box.json('report').file.slice(box.root.length))).toMatch(
    /"name":"lib, a: work"[^]*"0 of 1 \(0%\)"/,
  );
  expect(box.nx('run', 'lib:benchmark', '--baseline').text).toMatch(
    /The baseline is of Node|Time against the baseline/,
  );

  expect([box.knack('approve', waiting).status, box.has('approved')]).toEqual([0, true]);
  expect([box.knack('rollback', kept).status, box.has('lib/made')]).toEqual([0, false]);
  expect([
    box.knack('apply', '.knack/out/lib/agent-workflow-patch/patch.json').status,
    box.has('lib/made'),
  ]).toEqual([0, true]);
});
