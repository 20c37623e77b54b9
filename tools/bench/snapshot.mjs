import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { commitAll, scratchEnv } from '../scratch.mjs';
import { check, format, interleave } from './measure.mjs';

const { Tree } = createRequire(import.meta.url)('#core');

export async function* snapshot({ scratch }) {
  const root = join(scratch, 'large');
  for (let index = 0; index < 20_000; index++) {
    const folder = join(root, `packages/p${index % 50}/src/d${index % 1000}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `file-${index}.ts`), `export const value = ${index};\n`.repeat(40));
  }
  mkdirSync(join(root, 'node_modules/some-package'), { recursive: true });
  writeFileSync(join(root, '.gitignore'), 'node_modules\ndist\n*.log\n');
  const env = {
    ...scratchEnv(scratch),
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'gc.auto',
    GIT_CONFIG_VALUE_0: '0',
  };
  // Git reads again every file that is as new as its index.
  await sleep(1100);
  commitAll(root, env);

  // A new Tree starts as a new process does, from what is on disk.
  const take = () => new Tree(join(root, '.git/knack'), root).snapshot();
  const startedAt = performance.now();
  let last = take();
  const firstMs = performance.now() - startedAt;

  let edits = 0;
  const status = async () => void execFileSync('git', ['status', '--porcelain'], { cwd: root, env });
  const unchanged = await interleave({
    status,
    ours: async () => check(take().tree === last.tree, 'the same tree'),
  });
  const changed = await interleave({
    status,
    ours: async () => {
      writeFileSync(join(root, 'packages/p0/src/d0/file-0.ts'), `// edit ${edits++}\n`);
      check(last.tree !== (last = take()).tree, 'the edit');
    },
  });
  for (const [name, ms] of [
    ['unchanged', unchanged],
    ['one edited', changed],
  ]) {
    yield {
      measure: `Snapshot of 20,000 files against git status, ${name}`,
      detail: `${format(ms.ours)} ms; git ${format(ms.status)} ms`,
      value: ms.ours / ms.status,
      unit: ' times',
      atMost: 4,
    };
  }
  yield {
    measure: 'The first snapshot against git status',
    detail: `${format(firstMs)} ms, taken once`,
    value: firstMs / unchanged.status,
    unit: ' times',
  };
}
