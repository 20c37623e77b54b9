// What a repair spends on many faults: calls to an agent that is an instant script, runs of the checks, CPU and memory.
import { defineBenchmark } from 'nx-knack/bench';
import { metered } from './cost.bench.mjs';
import { check, format, inTurn, median, ratio } from './figures.mjs';
import { renamedProperty, unrelatedErrors } from './repair/faults.mjs';
import { FaultyWorkspace } from './repair/faulty-workspace.mjs';
import { runRepair } from './repair/run-task.mjs';

const AFFECTED = ['nx', 'affected', '-t', 'typecheck,test'];

export const nineFaults = defineBenchmark({
  ...inTurn(3, 0),
  setup: ({ scratch }) => ({ workspace: new FaultyWorkspace(scratch), byHand: [], healed: [] }),
  cases: {
    direct({ workspace, byHand }) {
      workspace.startSample();
      const duration = metered(() => {
        workspace.run(AFFECTED, 1);
        workspace.mendByHand();
        workspace.run(AFFECTED, 0);
      });
      const sample = workspace.endSample();
      check(
        sample.suiteRuns.every((runs) => runs === 2),
        'two runs of each suite by hand',
      );
      byHand.push(sample);
      return duration;
    },
    ours({ workspace, healed }) {
      workspace.startSample();
      const duration = metered(() => workspace.run(['knack', 'heal'], 0));
      healed.push(workspace.endSample());
      return duration;
    },
  },
  figures(ms, { byHand, healed }) {
    const calls = healed.map((sample) => sample.calls);
    const suiteRuns = healed.map((sample) => sample.suiteRuns);
    const waitedMsOf = (samples) => median(samples.map(({ waitedMs }) => waitedMs));
    return [
      {
        name: 'Nine unrelated faults in three projects, with tests of two CPU seconds',
        value: Math.max(...calls),
        unit: 'calls',
        atMost: 2,
        detail: `by sample: ${calls.join('; ')}`,
      },
      {
        name: 'Nine faults: the suite that runs most',
        value: Math.max(...suiteRuns.flat()),
        unit: 'runs',
        atMost: 2,
        detail: `by sample and project: ${suiteRuns.join('; ')}`,
      },
      compareCpu("Nine faults: the machine's CPU, against checks, an edit and checks", ms.ours, ms.direct, {
        atMost: 1.3,
      }),
      // Other work on the machine hardly moves this one, but it misses detached processes such as Nx's plugin workers.
      compareCpu('Nine faults: the same, of awaited processes alone', waitedMsOf(healed), waitedMsOf(byHand)),
    ];
  },
});

export const sixtyCauses = defineScripted(
  () => runRepair(unrelatedErrors(60), { patience: 3 }),
  ({ calls, rounds }) => [
    { name: '60 causes: the agent', value: calls, unit: 'calls', atMost: 4 },
    { name: '60 causes: the checks', value: rounds, unit: 'rounds' },
  ],
);

export const oneCause = defineScripted(
  () => runRepair(renamedProperty(20_000), { patience: 2, nodeOptions: ['--max-old-space-size=512'] }),
  ({ calls, rounds, megabytes }) => [
    { name: '20,000 errors of one cause: the checks', value: rounds, unit: 'rounds', atMost: 3 },
    { name: '20,000 errors of one cause: the agent', value: calls, unit: 'calls' },
    {
      name: '20,000 errors of one cause: peak memory',
      value: megabytes,
      unit: 'MB',
      detail: 'with a heap of 512 MB',
    },
  ],
);

/** A repair with a scripted checker has the same counts each time, so it runs once. */
function defineScripted(repair, listFigures) {
  return defineBenchmark({
    ...inTurn(1, 0),
    setup: () => [],
    cases: {
      ours(results) {
        const result = repair();
        results.push(result);
        return result;
      },
    },
    figures: (_, [result]) => listFigures(result),
  });
}

function compareCpu(name, oursMs, directMs, goal = {}) {
  const detail = `${format(oursMs / 1000)} CPU s; ${format(directMs / 1000)} CPU s`;
  return ratio(name, oursMs / directMs, { ...goal, detail });
}
