import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Sandbox } from '../../../../tools/testing/sandbox';
import { clearWorktrees, leaseWorktree } from './pool';

function lease(box, name) {
  mkdirSync(box.path(name), { recursive: true });
  const copy = leaseWorktree(join(box.top, 'pool'), box.path(name));
  writeFileSync(join(copy.root, 'file'), '');
  return copy;
}

test('the pool keeps the eight copies that were used last, and any that is in use', async () => {
  const box = new Sandbox();
  const held = lease(box, 'held');
  const copies = [];
  for (let n = 0; n < 10; n++) {
    await sleep(10);
    copies.push(lease(box, `tree${n}`));
    copies.at(-1).release();
  }
  expect(copies.map(({ root }) => existsSync(root))).toEqual([false, false, ...Array(8).fill(true)]);
  expect(existsSync(held.root)).toBe(true);
  held.release();
});

test('the copy of a tree that has gone is removed, whichever tree asks', () => {
  const box = new Sandbox();
  const [gone, kept] = ['gone', 'kept'].map((name) => lease(box, name));
  for (const copy of [gone, kept]) copy.release();
  rmSync(box.path('gone'), { recursive: true });
  expect(clearWorktrees(join(box.top, 'pool'), [])).toBe(1);
  expect(existsSync(kept.root)).toBe(true);
});
