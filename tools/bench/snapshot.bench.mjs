import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { defineBenchmark } from 'nx-knack/bench';
import { commitAll, scratchEnv } from '../scratch.mjs';
import { check, inTurn, ratio } from './figures.mjs';

const { Tree } = createRequire(import.meta.url)('#core');

async function setup({ scratch }) {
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
  const last = take();
  return { root, env, take, last, firstMs: performance.now() - startedAt, edits: 0 };
}

export default defineBenchmark({
  ...inTurn(),
  setup,
  cases: {
    git: ({ root, env }) => execFileSync('git', ['status', '--porcelain'], { cwd: root, env }),
    unchanged: ({ take, last }) => check(take().tree === last.tree, 'the same tree'),
    'one edited'(data) {
      writeFileSync(join(data.root, 'packages/p0/src/d0/file-0.ts'), `// edit ${data.edits++}\n`);
      check(data.last.tree !== (data.last = data.take()).tree, 'the edit');
    },
  },
  figures: (ms, { firstMs }) => [
    ...['unchanged', 'one edited'].map((name) =>
      ratio(`Snapshot of 20,000 files against git status, ${name}`, ms[name] / ms.git, { atMost: 4 }),
    ),
    ratio('The first snapshot against git status, taken once', firstMs / ms.git),
  ],
});
