import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, fsyncSync, mkdirSync, mkdtempSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { rollbackWorkflow, runCommands, runWorkflow } from 'nx-knack/core';
import { check, format, interleave, median } from './measure.mjs';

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
  return async () =>
    check((await runWorkflow(workflow, options())).status === status, `a run is not ${status}`);
}

const durable = (scratch) => () => ({ stateDir: mkdtempSync(join(scratch, 'state-')) });

/** Bare code: each step is followed by one line, written and fsynced. */
function syncedLines(scratch, count, step) {
  return async () => {
    const fd = openSync(join(mkdtempSync(join(scratch, 'bare-')), 'lines'), 'a');
    for (let index = 0; index < count; index++) {
      if (step) await step();
      writeSync(fd, LINE);
      fsyncSync(fd);
    }
    closeSync(fd);
  };
}

export async function* inMemoryStep({ peers }) {
  const theirs = peers.mastraChain(1000);
  const ms = await interleave(
    { ours: running(chain(1000)), mastra: async () => check((await theirs()) === 1000, 'Mastra') },
    { warmups: 5 },
  );
  yield {
    measure: 'In-memory step, chain of 1,000',
    detail: `${format(ms.ours)} µs; Mastra ${format(ms.mastra)} µs`,
    value: ms.mastra / ms.ours,
    unit: ' times as fast',
    atLeast: 5,
  };
  yield { measure: 'Tasks a second, in memory', value: 1e6 / ms.ours };
}

export async function* durableStep({ peers, scratch }) {
  const theirs = peers.langGraphChain(1000, join(scratch, 'langgraph.db'));
  const synced = peers.langGraphChain(1000, join(scratch, 'synced.db'), { synced: true });
  const ms = await interleave({
    ours: running(chain(1000), durable(scratch)),
    line: syncedLines(scratch, 1000),
    langGraph: async () => check((await theirs()) === 1000, 'LangGraph'),
    synced: async () => check((await synced()) === 1000, 'LangGraph'),
  });
  yield {
    measure: 'Durable step against one fsynced line',
    detail: `${format(ms.ours)} µs; line ${format(ms.line)} µs`,
    value: ms.ours / ms.line,
    unit: ' times',
    atMost: 2,
  };
  yield {
    measure: 'Durable step against LangGraph with SQLite',
    detail: `LangGraph ${format(ms.langGraph)} µs`,
    value: ms.langGraph / ms.ours,
    unit: ' times as fast',
    atLeast: 3,
  };
  yield {
    measure: 'The same, with LangGraph set to sync each step',
    detail: `LangGraph ${format(ms.synced)} µs`,
    value: ms.synced / ms.ours,
    unit: ' times as fast',
  };
  yield { measure: 'Tasks a second, durable', value: 1e6 / ms.ours };
}

export async function* growth({ scratch }) {
  for (const [name, options, rounds] of [
    ['in memory', undefined, 21],
    ['durable', durable(scratch), 5],
  ]) {
    const ms = await interleave(
      { small: running(chain(1000), options), large: running(chain(10_000), options) },
      { rounds },
    );
    yield {
      measure: `Step at 10,000 tasks against 1,000, ${name}`,
      detail: `${format(ms.large / 10)} µs; ${format(ms.small)} µs`,
      value: ms.large / 10 / ms.small,
      unit: ' times',
      atMost: 1.5,
    };
  }
}

export async function* overhead({ scratch }) {
  const work = () => sleep(10);
  const workflow = chain(50, () => work);
  const ms = await interleave({
    ours: running(workflow),
    bare: async () => {
      for (let index = 0; index < 50; index++) await work();
    },
    oursDurable: running(workflow, durable(scratch)),
    bareDurable: syncedLines(scratch, 50, work),
  });
  for (const [name, ours, bare] of [
    ['in memory', ms.ours, ms.bare],
    ['durable', ms.oursDurable, ms.bareDurable],
  ]) {
    yield {
      measure: `Overhead on 50 tasks of 10 ms, ${name}`,
      detail: `${format(ours)} ms; bare ${format(bare)} ms`,
      value: (ours / bare - 1) * 100,
      unit: '%',
      atMost: 5,
    };
  }
}

export async function* commandOverhead({ scratch }) {
  const ms = await interleave({
    ours: async () =>
      check((await runCommands(Array(50).fill(':'), durable(scratch)())).status === 'succeeded', 'commands'),
    bare: async () => {
      for (let index = 0; index < 50; index++) await once(spawn('sh', ['-c', ':']), 'close');
    },
  });
  yield {
    measure: 'Overhead per command over a bare spawn, durable',
    detail: `${format(ms.ours / 50)} ms; bare ${format(ms.bare / 50)} ms`,
    value: (ms.ours - ms.bare) / 50,
    unit: ' ms',
    atMost: 5,
  };
}

export async function* rollback({ scratch }) {
  const cwd = join(scratch, 'edited');
  mkdirSync(cwd);
  const edit = (text) => (index) => () => writeFileSync(join(cwd, `file-${index}`), text + index);
  chain(50, edit('old')).tasks.forEach(({ execute }) => execute());
  const workflow = chain(50, edit('new'), { rollback() {} });

  for (const [name, snapshot] of [
    ['compensations', false],
    ['compensations and files', true],
  ]) {
    const timed = (part) => async () => {
      const { stateDir } = durable(scratch)();
      const started = performance.now();
      await runWorkflow(workflow, { cwd, stateDir, snapshot });
      const ran = performance.now();
      check((await rollbackWorkflow(workflow, { stateDir })).status === 'rolled-back', 'rollback');
      const overriddenDuration = part === 'run' ? ran - started : performance.now() - ran;
      chain(50, edit('old')).tasks.forEach(({ execute }) => execute());
      return { overriddenDuration };
    };
    const ms = await interleave({ run: timed('run'), rollback: timed('rollback') });
    yield {
      measure: `Rollback of 50 tasks against their run, ${name}`,
      detail: `${format(ms.rollback)} ms; ${format(ms.run)} ms`,
      value: ms.rollback / ms.run,
      unit: ' times',
      atMost: 2,
    };
  }
}

export async function* memory() {
  const rss = (code) =>
    Number(
      execFileSync(
        process.execPath,
        ['-e', `(async () => { ${code}; process.stdout.write(String(process.memoryUsage.rss())) })()`],
        { cwd: import.meta.dirname },
      ),
    );
  const load = "const { runWorkflow } = require('nx-knack/core')";
  const cases = {
    bare: '',
    imported: load,
    run: `${load}; await runWorkflow({ name: 'demo', tasks: [{ id: 'a', execute() {} }] })`,
  };
  const rounds = Array.from({ length: 7 }, () => Object.values(cases).map(rss));
  const [bare, imported, run] = [0, 1, 2].map((index) => median(rounds.map((round) => round[index])) / 1e6);
  yield {
    measure: 'Memory over bare Node, imported',
    detail: `bare ${format(bare)} MB`,
    value: imported - bare,
    unit: ' MB',
    atMost: 10,
  };
  yield { measure: 'Memory over bare Node, after a first run', value: run - bare, unit: ' MB', atMost: 10 };
}

export async function* scaling({ scratch }) {
  const sizes = [1, 5, 10, 25, 50];
  for (const [name, options] of [
    ['in memory', undefined],
    ['durable', durable(scratch)],
  ]) {
    const ms = await interleave(
      Object.fromEntries(sizes.map((size) => [size, running(chain(size), options)])),
      { rounds: 31 },
    );
    yield {
      measure: `A whole run of 50 tasks against one of 1, ${name}`,
      detail: sizes.map((size) => `${size}: ${format(ms[size])} ms`).join(', '),
      value: ms[50] / ms[1],
      unit: ' times',
    };
  }
}

export async function* failing({ scratch }) {
  const fail = () => () => Promise.reject(new Error('failed'));
  for (const [name, options] of [
    ['in memory', undefined],
    ['durable', durable(scratch)],
  ]) {
    const ms = await interleave(
      { passing: running(chain(1), options), failing: running(chain(1, fail), options, 'failed') },
      { rounds: 51 },
    );
    yield {
      measure: `A run whose task fails against one whose task passes, ${name}`,
      detail: `${format(ms.failing)} ms; ${format(ms.passing)} ms`,
      value: ms.failing / ms.passing,
      unit: ' times',
    };
  }
}
