import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { runsOf } from '#core';
import { KNACK, Sandbox } from '../../../tools/testing/sandbox';

// `npm run test:kills` asks for 1,000.
const KILLS = Number(process.env.KILLS ?? 4);
const SEED = Number(process.env.SEED ?? 20);

const OPERATIONS = [
  'echo edited > a',
  'rm -f b',
  'mkdir -p new/deep; echo made > new/deep/file',
  'rm -rf dir; echo flat > dir',
  'rm -rf c; mkdir c; echo inner > c/inner',
  'chmod 600 a',
  'rm -f link; ln -s a link',
  'rm -rf empty',
];
/** Done twice it shows, so it proves that a half-done task is set back. That holds for tasks that run alone. */
const APPEND = 'echo line >> ../common';
/** A shell whose runner died as it started has been adopted, and its parent is not ours to end. */
const KILL_RUNNER = 'test $PPID = ${RUNNER_PID:?} && kill -9 $RUNNER_PID';

const step = fc.record({
  fault: fc.constantFrom('KILL_AT', 'KILL_AT', 'KILL_AT', 'KILL_AT', 'FULL_AT'),
  at: fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 150 })),
  recovery: fc.constantFrom('resume', 'resume', 'rollback'),
});

const scenario = fc.record({
  tasks: fc.array(
    fc.record({
      needs: fc.array(fc.nat(), { maxLength: 2 }),
      operations: fc.subarray(OPERATIONS, { minLength: 1 }),
      killsUs: fc.constantFrom(false, false, false, false, true),
    }),
    { minLength: 1, maxLength: 5 },
  ),
  failing: fc.option(fc.nat(), { freq: 2 }),
  concurrency: fc.constantFrom(1, 1, 3),
  way: fc.constantFrom({}, {}, { approve: true }, { isolation: 'worktree' }),
  steps: fc.array(step, { minLength: 7, maxLength: 7 }),
});

function plan({ tasks, failing, concurrency }) {
  return tasks.map(({ needs, operations, killsUs }, index) => {
    const id = `t${index}`;
    const edits = `cd ${id}; ${[...operations, ...(concurrency === 1 ? [APPEND] : [])].join('; ')}`;
    const once = killsUs ? `if mkdir $OUT/${id} 2>/dev/null; then ${KILL_RUNNER}; sleep 60; fi;` : '';
    const fails = failing !== null && failing % tasks.length === index;
    return {
      id,
      needs: index === 0 ? [] : [...new Set(needs.map((need) => `t${need % index}`))],
      edits,
      fails,
      run: fails
        ? `${edits}; exit 1`
        : `echo do ${id} >> $OUT/marks; ${edits}; ${once} echo done ${id} >> $OUT/marks`,
    };
  });
}

function fill(box, tasks) {
  box.write({ 'README.md': 'hello\n', common: 'start\n' });
  for (const { id } of tasks) {
    box.write({ [`${id}/a`]: 'a', [`${id}/b`]: 'b', [`${id}/c`]: 'c', [`${id}/dir/d`]: 'd' });
    mkdirSync(box.path(`${id}/empty`));
  }
  return box;
}

/** Plays one scenario to its end, and gives how many times the process was killed. */
function play(given) {
  const tasks = plan(given);
  const model = fill(new Sandbox(), tasks);
  const box = fill(Sandbox.repository(), tasks);
  const before = box.picture();
  for (const { edits } of tasks) model.sh(edits);
  const file = box.workflow({
    ...given.way,
    concurrency: given.concurrency,
    tasks: tasks.map(({ id, needs, run }) => ({ id, needs, run, undo: `echo undo ${id} >> $OUT/marks` })),
  });

  let kills = 0;
  const steps = [...given.steps];
  const acknowledged = new Map();
  const knack = (...args) => {
    const { fault, at } = steps.shift() ?? {};
    const preload = ['--require', join(__dirname, '../test/faults.cjs')];
    const { status, stderr } = box.run(process.execPath, [...preload, KNACK, ...args], {
      env: fault ? { [fault]: at } : {},
    });
    if (status === null) kills++;
    for (const [, id] of stderr.matchAll(/^ok +(t\d)/gm)) {
      expect(acknowledged.has(id)).toBe(false);
      acknowledged.set(id, true);
    }
  };
  const settle = (recovery) => {
    for (let tries = 0; tries < 15; tries++) {
      const [latest] = runsOf(box.stateDir, box.root);
      const status = latest?.state.end?.status;
      if (!latest || (status && status !== 'waiting')) return status;
      knack(recovery ?? (status === 'waiting' ? 'approve' : (steps[0]?.recovery ?? 'resume')));
    }
    throw new Error('The run never came to an end.');
  };

  let status;
  // A run that dies before its first line leaves nothing to recover.
  do {
    knack('run', file);
    status = settle();
  } while (status === undefined && steps.length > 0);
  if (status === 'succeeded') {
    expect(tasks.some(({ fails }) => fails)).toBe(false);
    expect(box.picture()).toEqual(model.picture());
    for (const { id } of tasks) expect(box.marks().findLast((mark) => mark.endsWith(id))).toBe(`done ${id}`);
    while (status === 'succeeded') {
      knack('rollback');
      status = settle('rollback');
    }
  }
  // A full disk can stop a run before its first task.
  expect(['rolled-back', 'failed', undefined]).toContain(status);
  expect(box.picture()).toEqual(before);
  const marks = box.marks();
  for (const { id, needs } of tasks.filter(({ id }) => marks.includes(`do ${id}`))) {
    expect(marks.findLast((mark) => mark.endsWith(id))).toBe(`undo ${id}`);
    for (const need of needs)
      expect(marks.lastIndexOf(`undo ${id}`)).toBeLessThan(marks.lastIndexOf(`undo ${need}`));
  }
  for (const one of [box, model]) one.remove();
  return kills;
}

test(`the tree and the compensations are right after ${KILLS} kills at random points`, () => {
  let kills = 0;
  for (let seed = SEED; kills < KILLS; seed++) {
    const [given] = fc.sample(scenario, { seed, numRuns: 1, unbiased: true });
    try {
      kills += play(given);
    } catch (error) {
      error.message = `With SEED=${seed}, ${JSON.stringify(given)}\n${error.message}`;
      throw error;
    }
  }
  expect(kills).toBeGreaterThanOrEqual(KILLS);
}, 3_600_000);
