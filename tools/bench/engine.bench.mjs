import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, fsyncSync, mkdirSync, mkdtempSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { defineBenchmark } from 'nx-knack/bench';
import { rollbackWorkflow, runCommands, runWorkflow } from 'nx-knack/core';
import { check, format, inTurn, median, ratio } from './figures.mjs';

const LINE = `${JSON.stringify({ type: 'step', id: 'step-123', at: Date.now(), outputs: { count: 123 } })}\n`;

const counting =
  (index) =>
  async ({ results }) => ({ outputs: { count: (results[`step-${index - 1}`]?.outputs.count ?? 0) + 1 } });

function chain(length, executeAt = counting, rest = {}) {
  const tasks = Array.from({ length }, (_, index) => ({
    id: `step-${index}`,
    needs: index ? [`step-${index - 1}`] : [],
    execute: executeAt(index),
    ...rest,
  }));
  return { name: 'chain', tasks };
}

function running(workflow, options = () => ({}), status = 'succeeded') {
  return async (data) =>
    check((await runWorkflow(workflow, options(data))).status === status, `a run is not ${status}`);
}

const durable = ({ scratch }) => ({ stateDir: mkdtempSync(join(scratch, 'state-')) });

/** Bare code: each step is followed by one line, written and fsynced. */
function syncedLines(count, step) {
  return async ({ scratch }) => {
    const fd = openSync(join(mkdtempSync(join(scratch, 'bare-')), 'lines'), 'a');
    for (let index = 0; index < count; index++) {
      if (step) await step();
      writeSync(fd, LINE);
      fsyncSync(fd);
    }
    closeSync(fd);
  };
}

const setup = (given) => given;
const KINDS = ['in memory', 'durable'];

export const durableStep = defineBenchmark({
  ...inTurn(21),
  setup,
  cases: { ours: running(chain(1000), durable), line: syncedLines(1000) },
  figures: (ms) => [
    ratio('Durable step against one fsynced line', ms.ours / ms.line, {
      atMost: 2,
      detail: `${format(ms.ours)} µs; line ${format(ms.line)} µs`,
    }),
  ],
});

const bySize = {
  setup: ({ size, scratch }) => ({ scratch, workflow: chain(size) }),
  cases: {
    'in memory': ({ workflow }) => running(workflow)(),
    durable: (data) => running(data.workflow, durable)(data),
  },
};

export const growth = defineBenchmark({
  ...inTurn(21),
  ...bySize,
  sizes: [1000, 10_000],
  figures: (ms) =>
    KINDS.map((kind) =>
      ratio(`Step at 10,000 tasks against 1,000, ${kind}`, ms[`${kind}/10000`] / 10 / ms[`${kind}/1000`], {
        atMost: 1.5,
      }),
    ),
});

export const scaling = defineBenchmark({ ...inTurn(31), ...bySize, sizes: [1, 5, 10, 25, 50] });

const work = () => sleep(10);

export const overhead = defineBenchmark({
  ...inTurn(),
  setup,
  cases: {
    'in memory': running(chain(50, () => work)),
    async 'bare in memory'() {
      for (let index = 0; index < 50; index++) await work();
    },
    durable: running(
      chain(50, () => work),
      durable,
    ),
    'bare durable': syncedLines(50, work),
  },
  figures: (ms) =>
    KINDS.map((kind) => ({
      name: `Overhead on 50 tasks of 10 ms, ${kind}`,
      value: (ms[kind] / ms[`bare ${kind}`] - 1) * 100,
      unit: '%',
      atMost: 5,
    })),
});

export const commandOverhead = defineBenchmark({
  ...inTurn(),
  setup,
  cases: {
    ours: async (data) =>
      check((await runCommands(Array(50).fill(':'), durable(data))).status === 'succeeded', 'commands'),
    async bare() {
      for (let index = 0; index < 50; index++) await once(spawn('sh', ['-c', ':']), 'close');
    },
  },
  figures: (ms) => [
    {
      name: 'Overhead per command over a bare spawn, durable',
      value: (ms.ours - ms.bare) / 50,
      unit: 'ms',
      atMost: 5,
    },
  ],
});

const timed = (part, snapshot) => async (data) => {
  const cwd = join(data.scratch, 'edited');
  mkdirSync(cwd, { recursive: true });
  const edit = (text) => (index) => () => writeFileSync(join(cwd, `file-${index}`), text + index);
  chain(50, edit('old')).tasks.forEach(({ execute }) => execute());
  const workflow = chain(50, edit('new'), { rollback() {} });
  const { stateDir } = durable(data);
  const started = performance.now();
  await runWorkflow(workflow, { cwd, stateDir, snapshot });
  const ran = performance.now();
  check((await rollbackWorkflow(workflow, { stateDir })).status === 'rolled-back', 'rollback');
  return { overriddenDuration: part === 'run' ? ran - started : performance.now() - ran };
};

export const rollback = defineBenchmark({
  ...inTurn(),
  setup,
  cases: {
    run: timed('run', false),
    rollback: timed('rollback', false),
    'run with files': timed('run', true),
    'rollback with files': timed('rollback', true),
  },
  figures: (ms) =>
    ['', ' with files'].map((how) =>
      ratio(`Rollback of 50 tasks against their run${how}`, ms[`rollback${how}`] / ms[`run${how}`], {
        atMost: 2,
      }),
    ),
});

const fail = () => () => Promise.reject(new Error('failed'));

export const failing = defineBenchmark({
  ...inTurn(51),
  setup,
  cases: {
    passing: running(chain(1)),
    failing: running(chain(1, fail), undefined, 'failed'),
    'passing, durable': running(chain(1), durable),
    'failing, durable': running(chain(1, fail), durable, 'failed'),
  },
});

const LOAD = "const { runWorkflow } = require('nx-knack/core')";
const resident = (code) => (sizes) => {
  const script = `(async () => { ${code}; process.stdout.write(String(process.memoryUsage.rss())) })()`;
  (sizes[code] ??= []).push(
    Number(execFileSync(process.execPath, ['-e', script], { cwd: import.meta.dirname })) / 1e6,
  );
};

export const start = defineBenchmark({
  ...inTurn(7, 0),
  setup: () => ({}),
  cases: {
    bare: resident(''),
    imported: resident(LOAD),
    run: resident(`${LOAD}; await runWorkflow({ name: 'demo', tasks: [{ id: 'a', execute() {} }] })`),
  },
  figures(_, sizes) {
    const [bare, ...ours] = Object.values(sizes).map(median);
    return ['imported', 'after a first run'].map((when, index) => ({
      name: `Memory over bare Node, ${when}`,
      value: ours[index] - bare,
      unit: 'MB',
      atMost: 10,
    }));
  },
});
