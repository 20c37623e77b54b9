// What a repair and a pipeline cost beside the checks that they run, in a workspace that Nx's generators have made.
// Each time is the CPU time of the whole machine, since Nx's daemon and plugin workers are no children of a command.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineBenchmark } from 'nx-knack/bench';
import { generateWorkspace } from '../generated-workspace.mjs';
import { pack, quietly, scratchEnv } from '../scratch.mjs';
import { busyMs, check, format, inTurn, ratio } from './figures.mjs';

const SOURCE = 'packages/cart/src/lib/cart.ts';
const CHECKS = ['run-many', '--targets=typecheck,lint,test'];
const MEND = ['sed', '-i', "s/return 1;/return 'cart';/"];

function setup({ scratch }) {
  const root = join(scratch, 'tree');
  const base = scratchEnv(scratch);
  generateWorkspace(root, base, pack(scratch, base));
  const env = { ...base, CI: '', HOME: scratch };
  const nx = (...args) => spawnSync(join(root, 'node_modules/.bin/nx'), args, { cwd: root, env }).status;

  const file = join(root, '.knack/config.json');
  const agents = {
    scripted: { type: 'command', command: [...MEND, 'src/lib/cart.ts'] },
    fromRoot: { type: 'command', command: [...MEND, SOURCE] },
  };
  writeFileSync(
    file,
    JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), agents, defaultAgent: 'scripted' }),
  );
  check(nx('generate', 'nx-knack:workflow', 'heal', '--project=cart') === 0, 'the workflow');
  quietly(root, env, 'git', 'add', '--all');
  quietly(root, env, 'git', 'commit', '--quiet', '--message=Heal');

  let turn = 0;
  return {
    nx,
    knack: (...args) =>
      spawnSync(join(root, 'node_modules/.bin/knack'), args, { cwd: root, env: { ...env, CI: 'true' } })
        .status,
    mend: () => quietly(root, env, ...MEND, SOURCE),
    /** A new comment each time, so that no cache has seen the code. */
    breakCart: () =>
      writeFileSync(join(root, SOURCE), `// ${++turn}\nexport function cart(): string {\n  return 1;\n}\n`),
  };
}

export function metered(work) {
  const before = busyMs();
  work();
  return { overriddenDuration: busyMs() - before };
}

function against(name, ms, atMost) {
  const detail = `${format(ms.ours / 1000)} CPU s; ${format(ms.direct / 1000)} CPU s`;
  return [ratio(name, ms.ours / ms.direct, { atMost, detail })];
}

export const repair = defineBenchmark({
  ...inTurn(3, 1),
  setup,
  cases: {
    direct({ nx, breakCart, mend }) {
      breakCart();
      return metered(() => {
        check(nx(...CHECKS, '--projects=@shop/cart') === 1, 'the failure');
        mend();
        check(nx(...CHECKS, '--projects=@shop/cart') === 0, 'the edit');
      });
    },
    ours({ nx, breakCart }) {
      breakCart();
      return metered(() => check(nx('run', 'cart:agent-workflow') === 0, 'the repair'));
    },
  },
  figures: (ms) => against('A repair by a scripted agent, against checks, an edit and checks', ms, 2.5),
});

export const heal = defineBenchmark({
  ...inTurn(3, 1),
  setup,
  cases: {
    direct({ knack, breakCart }) {
      breakCart();
      return metered(() => check(knack('heal', '--check') === 1, 'the failure'));
    },
    ours({ knack, breakCart }) {
      breakCart();
      knack('heal', '--check');
      return metered(() => check(knack('heal', '--agent=fromRoot', '--no-instincts') === 0, 'the repair'));
    },
  },
  figures: (ms) => against("CI's heal step with a scripted agent, against its check step", ms, 2),
});

export const secondPipeline = defineBenchmark({
  ...inTurn(5, 1),
  setup(given) {
    const workspace = setup(given);
    const file = join(given.scratch, 'tree/.knack/config.json');
    const config = JSON.parse(readFileSync(file, 'utf8'));
    // As in the CI of Nx's templates.
    writeFileSync(
      file,
      JSON.stringify({ ...config, checks: { ...config.checks, format: 'changed' } }, null, 2) + '\n',
    );
    workspace.nx('format:write');
    return workspace;
  },
  cases: {
    direct: ({ nx }) => metered(() => check(nx('format:check') === 0 && nx(...CHECKS) === 0, 'the checks')),
    ours: ({ nx }) => metered(() => check(nx('run-many', '--targets=pipeline') === 0, 'the pipeline')),
  },
  figures: (ms) => against('An unchanged pipeline, against the same checks run directly', ms, 1.3),
});
