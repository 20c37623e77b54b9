// What a repair spends on many faults: calls to an agent that is an instant script, runs of the checks, CPU and memory.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { defineBenchmark } from 'nx-knack/bench';
import { metered } from './cost.bench.mjs';
import { check, format, inTurn, median, ratio } from './figures.mjs';
import { renamedProperty, unrelatedErrors } from './repair/faults.mjs';
import { FaultyWorkspace } from './repair/faulty-workspace.mjs';
import { RenamedWorkspace } from './repair/renamed-workspace.mjs';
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

export const refactoring = defineBenchmark({
  ...inTurn(1, 0),
  setup({ scratch }) {
    const [large, small] = [50, 5].map((projectCount) => {
      const folder = join(scratch, String(projectCount));
      mkdirSync(folder);
      return new RenamedWorkspace(folder, projectCount);
    });
    return { large, small, megabytes: {} };
  },
  cases: {
    direct({ large }) {
      large.startSample();
      return metered(() => {
        large.run(['nx', 'affected', '-t', 'typecheck'], 1);
        large.mendByHand();
        large.run(['nx', 'affected', '-t', 'typecheck'], 0);
      });
    },
    large: (context) => healRename('large', context),
    small: (context) => healRename('small', context),
  },
  figures: (ms, { megabytes }) => [
    compareCpu('2,000 callers in 50 projects, with no agent, against the checks twice', ms.large, ms.direct, {
      atMost: 1.3,
    }),
    compareCpu('2,000 callers against 200 in 5 projects: CPU', ms.large, ms.small, { atMost: 11 }),
    ratio(
      '2,000 callers against 200: peak memory of knack and its TypeScript',
      megabytes.large / megabytes.small,
      {
        atMost: 11,
        detail: `${format(megabytes.large)} MB; ${format(megabytes.small)} MB`,
      },
    ),
  ],
});

function healRename(size, context) {
  const workspace = context[size];
  workspace.startSample();
  const duration = metered(() => workspace.run(['knack', 'heal'], 0));
  context.megabytes[size] = workspace.endSample();
  return duration;
}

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
