// The crash test, with a user who saves, stages, commits, stashes, switches, merges and rebases meanwhile.
import { join } from 'node:path';
import fc from 'fast-check';
import { runsOf } from '#core';
import { KNACK } from '../../../tools/testing/sandbox';
import { projects, StandInWorkspace } from '../../../tools/testing/stand-in-nx';
import { action, fileOf, GATE, GIT_STATE, hireActor } from '../test/actor';

// `npm run test:actor` asks for 500.
const SCENARIOS = Number(process.env.SCENARIOS ?? 4);
const SEED = Number(process.env.SEED ?? 1);
const CHECK = 'test -e made && ! grep -rq br[o]ken .';
const MOMENTS = ['1', '2', '3', '4', '5', '6', '7', '8', 'write', 'dead'];

const scenario = fc.record({
  way: fc.constantFrom('knack run', 'knack run', 'one project', 'three projects'),
  isolation: fc.constantFrom('none', 'none', 'worktree'),
  fails: fc.constantFrom(false, false, true),
  actions: fc.dictionary(fc.constantFrom(...MOMENTS), action, { minKeys: 2, maxKeys: 4 }),
  actAt: fc.integer({ min: 1, max: 70 }),
  killAt: fc.option(fc.integer({ min: 10, max: 70 }), { freq: 2 }),
  recovery: fc.constantFrom('resume', 'rollback'),
});

function setUp({ way, isolation, fails, actions }) {
  const flow = (more = {}) => ({
    tasks: [
      { id: 'one', run: `${GATE} task; echo edit >> code` },
      { id: 'two', run: `touch made; ${GATE} task; test ! -e "$OUT/fail"` },
    ],
    verify: [{ run: `${CHECK} && ${GATE} check` }, { run: `${GATE} check` }],
    ...more,
  });
  const names = way === 'three projects' ? ['a', 'b', 'c'] : ['a'];
  const flows = { a: flow({ isolation }), b: flow(), c: flow({ cache: false }) };
  const box = new StandInWorkspace({
    ...projects(Object.fromEntries(names.map((name) => [name, flows[name]])), { b: ['a'] }),
    ...Object.fromEntries(names.map((name) => [`${name}/code`, 'start\n'])),
    ...Object.fromEntries(
      MOMENTS.flatMap((name) => ['a', 'other'].map((folder) => [`${folder}/old-${name}`, ''])),
    ),
  });
  box.sh(`git tag start; git checkout -qb feature; echo feature | tee a/feature > other/feature; git add -A
    git commit -qm feature; git checkout -q main; echo version-first. > a/uncommitted
    { ${GIT_STATE}; } > $OUT/git-state; ${fails ? 'touch $OUT/fail' : ''}`);
  hireActor(box, actions);
  return { box, names };
}

/** Gives all that was printed, and whether the run succeeded. */
async function playRun(box, { way, actAt, killAt, recovery }) {
  if (way !== 'knack run') {
    const { status, text } = await box.runMany();
    return { text: text + (await box.call('show')).stdout, succeeded: status === 0 };
  }
  const args = ['--require', join(__dirname, '../test/faults.cjs'), KNACK, 'run', 'agent-workflow.yaml'];
  let { status, text } = box.run(process.execPath, args, {
    cwd: 'a',
    env: { ACT_AT: actAt, KILL_AT: killAt },
  });
  const [latest] = runsOf(box.stateDir, box.root);
  if (latest && !latest.state.end) {
    box.sh('sh $OUT/act dead');
    const recovered = box.knack(recovery);
    text += recovered.text;
    status = recovery === 'resume' ? recovered.status : 1;
  }
  return { text: text + (status === null ? box.knack('show').stdout : ''), succeeded: status === 0 };
}

/** In the tree, in git, or in a rescue that the summary names together with the file. */
async function expectKept(box, version, file, text) {
  const inGit = `{ git log -p -m --all $(git stash list --format=%H); git diff --cached; cat ${file}; } 2>/dev/null || true`;
  if (box.sh(inGit).includes(version)) return;
  expect(text).toContain(file);
  let rescued = '';
  for (const rescue of new Set(text.match(/\S+-rescue-\d+/g)))
    rescued += (await box.call('diff', rescue)).stdout;
  expect(rescued).toContain(version);
}

async function play(given) {
  const { box, names } = setUp(given);
  const { text, succeeded } = await playRun(box, given);
  const acted = box.marks('acted').map((line) => line.split(' '));
  try {
    expect(text).not.toMatch(/^\s+at |Error:/m);
    expect(box.sh(GIT_STATE)).toBe(box.read('../out/git-state'));
    await expectKept(box, 'version-first.', 'a/uncommitted', text);
    for (const [name] of acted)
      await expectKept(box, `version-${name}.`, fileOf(given.actions[name], name), text);

    // An action during the engine's own writes may have come after the run had been accepted.
    const mayBeLater = acted.some(([name]) => name === 'write' || name === 'dead');
    if (succeeded && !mayBeLater) for (const name of names) box.sh(`cd ${name}; ${CHECK}`);

    // In place, a plain save within `writes` during a task cannot be told from the task's own edit.
    const isLikeAnEdit = ([name, during]) =>
      during === 'task' &&
      given.isolation === 'none' &&
      given.actions[name].verb === 'save' &&
      given.actions[name].folder === 'a';
    if (given.way === 'knack run' || acted.some(isLikeAnEdit)) return;
    box.sh(
      `rm -f $OUT/act-* $OUT/fail; git checkout -qf --detach start; git clean -qfd; echo version-first. > a/uncommitted`,
    );
    await box.passes();
    const edits = names.flatMap((name) => [` M ${name}/code`, `?? ${name}/made`]);
    expect(box.status().sort()).toEqual([...edits, '?? a/uncommitted'].sort());
  } catch (error) {
    error.message = `${JSON.stringify(given)}\nActed: ${acted.join('; ')}\n${text}\n${error.message}`;
    throw error;
  }
}

test.each(Array.from({ length: SCENARIOS }, (_, index) => SEED + index))(
  "the user's work survives, and is never replayed, with SEED=%i",
  async (seed) => {
    const [given] = fc.sample(scenario, { seed, numRuns: 1, unbiased: true });
    await play(given);
  },
);
