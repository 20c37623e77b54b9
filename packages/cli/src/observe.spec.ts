import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { isRunning, KNACK, pauseAt, REPOSITORY, Sandbox, until } from '../../../tools/testing/sandbox';

const NONE = `echo '{"instincts": []}'`;

function workspace(script, observer = {}) {
  const agents = { mine: { type: 'command', command: ['sh', '-c', `p=$(cat); ${script}`] } };
  const config = { agents, observer: { agent: 'mine', cooldown: '0s', ...observer } };
  const box = Sandbox.repository({ '.knack/config.json': JSON.stringify(config) });
  return box;
}

async function hook(box, payload) {
  const child = spawn(process.execPath, [join(REPOSITORY, 'hook.js'), 'claude'], {
    cwd: box.root,
    env: box.env,
  });
  child.stdin.end(JSON.stringify({ cwd: box.root, session_id: 's', ...payload }));
  expect(await once(child, 'exit')).toEqual([0, null]);
}

const event = (command) => ({ hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_input: { command } });
const ran = (box, ...commands) => Promise.all(commands.map((command) => hook(box, event(command))));
const pidOf = (box) => box.read('.git/knack/learning/observer/pulse');
const TAKE = `echo "$p" | grep -o 'job-[0-9]*' | sort | xargs >> "$OUT/taken"`;

test('hooks wake it, wake-ups during an analysis make one more, and it leaves with the last session', async () => {
  const box = workspace(`${TAKE}; ${pauseAt('asked')}; ${NONE}`, { enabled: true, minBatch: 3 });
  await ran(box, 'job-1', 'job-2');
  expect(box.json('observe', 'status')).toMatchObject({ running: false, sessions: 1, model: { waiting: 2 } });
  await ran(box, 'job-3');
  await box.marked('asked');
  const pid = pidOf(box);
  await ran(box, ...[4, 5, 6, 7, 8, 9].map((n) => `job-${n}`));
  await hook(box, { hook_event_name: 'SessionEnd' });
  box.go();
  await until(() => !isRunning(pid));
  expect(box.marks('taken')).toEqual(['job-1 job-2 job-3', 'job-4 job-5 job-6 job-7 job-8 job-9']);
});

test('twelve hooks at once are all counted, and those of its own agent are not recorded', async () => {
  const own = `echo '${JSON.stringify(event('own'))}' | sed "s|{|{\\"cwd\\":\\"$OUT/../tree\\",|" | node ${REPOSITORY}/hook.js claude`;
  const box = workspace(`${own}; touch stray; ${NONE}`, { enabled: true, minBatch: 50 });
  await ran(box, ...Array.from({ length: 12 }, (_, n) => `job-${n}`));
  expect(box.read('.git/knack/learning/observer/events')).toHaveLength(12);
  expect(box.json('observe', '--now')).toMatchObject({ mined: 12, model: { analysed: 12 } });
  expect(box.sh('git status --porcelain; find ../home -name stray')).toBe('');
});

test("a dead session's lease expires, and a lock from a dead process blocks nothing", async () => {
  const box = workspace(`${TAKE}; ${NONE}`, { enabled: true, minBatch: 1, lease: '1s' });
  const claim = JSON.stringify({
    owner: { pid: process.pid, start: 'long ago', host: box.sh('uname -n').trim() },
  });
  for (const lock of ['server', 'analysis'])
    box.write({ [`.git/knack/learning/observer/${lock}/old.json`]: claim });
  await ran(box, 'job-1');
  await box.marked('taken');
  await until(() => !box.has('.git/knack/learning/observer/pulse'));
  expect(box.json('observe')).toMatchObject({ running: false, sessions: 0, model: { analysed: 1 } });
});

test('a hook that cannot read its compiled form still records the event', async () => {
  const box = workspace(NONE, { enabled: true, minBatch: 50 });
  await ran(box, 'job-1');
  box.sh('cd .git/knack/learning/compiled && name=$(ls) && rm "$name" && mkdir "$name"');
  await ran(box, 'job-2');
  expect(box.read('.git/knack/learning/observer/events')).toHaveLength(2);
});

test('stop ends its agent too and leaves the batch, and so does the next analysis after a kill', async () => {
  const box = workspace(`trap '' TERM; ${pauseAt('asked')}; ${NONE}`, { minBatch: 1 });
  await ran(box, 'job-1');
  const { pid } = box.json('observe', 'start');
  const agent = await box.marked('asked');
  expect(box.json('observe', 'start')).toEqual({ pid, started: false });
  expect(box.json('observe', 'stop')).toEqual({ pid, stopped: true });
  expect([isRunning(agent), box.sh('ls ../home/.cache/knack')]).toEqual([false, '']);

  const now = box.start(['observe', '--now']);
  await until(() => box.marks('asked').length === 2);
  await now.kill();
  const next = box.start(['observe', '--now']);
  await until(() => box.marks('asked').length === 3);
  expect(box.marks('asked').map(isRunning)).toEqual([false, false, true]);
  box.go();
  expect([await next.closed, next.output.text]).toEqual([0, 'Mined 0 observations. The agent analysed 1.\n']);
});

test.each([
  ['exits 1', 'echo no >&2; exit 1', {}, 'exited with code 1'],
  ['exits 0 with junk', 'echo Reached max turns', {}, 'it holds no JSON'],
  [
    'answers only once it is told to end',
    `trap "echo '{\\"instincts\\": []}'; exit 0" TERM; sleep 60 & wait`,
    { timeout: '300ms' },
    'no answer within 300ms',
  ],
  [
    'is over its daily budget',
    NONE,
    { budget: { turns: 0 } },
    "the observer's daily budget of 0 turns is used up",
  ],
])('if the agent %s, the batch waits', async (_, script, observer, words) => {
  const box = workspace(script, observer);
  await ran(box, 'job-1');
  expect(box.knack('observe', '--now')).toMatchObject({ status: 1, stdout: expect.stringContaining(words) });
  expect(box.json('observe').model).toMatchObject({ analysed: 0, waiting: 1 });
});

test('with no agent named, a sequence becomes an instinct, and then a workflow that runs', async () => {
  const box = Sandbox.repository();
  const log = (command) =>
    JSON.stringify({
      version: 1,
      at: Date.now(),
      source: 'exec',
      kind: 'command',
      cwd: box.root,
      root: box.root,
      command,
    });
  const round = (n) =>
    ['touch made', 'git add made', `git commit -qm "Round ${n}"`]
      .map((command) => `${log(command)}\n`)
      .join('');
  box.write({
    '.git/knack/learning/observations/2026-01-01.jsonl': [1, 2, 3]
      .map(round)
      .join('')
      .replaceAll('-qm', '-q -m'),
  });
  expect(box.knack('observe', '--now').stdout).toMatch(/^Mined 9 observations.\nLearned: steps-/);
  expect(box.knack('instincts', '--domain', 'workflow').stdout).toContain(
    '█████░░░░░ 50%  workspace, local, workflow',
  );
  const [{ file }] = box.json('instincts', 'evolve');
  expect(box.knack('run', file, '--input', 'message=By $HOME').status).toBe(0);
  expect(box.sh('git log -1 --format=%s --name-only')).toBe('By $HOME\n\nmade\n');
  const piped = `node ${KNACK} instincts export > ../out/all.yaml; rm -r .git/knack; node ${KNACK} instincts import ../out/all.yaml <&-`;
  expect(box.sh(piped)).toContain('1 new, 0 updated, 0 skipped.');
});

test('a soak, with writers at once, kills and a failing agent, counts each observation once', () => {
  const box = new Sandbox();
  const { status, text } = box.run(process.execPath, [
    join(REPOSITORY, 'tools/learning/soak.mjs'),
    '800',
    '2',
  ]);
  expect([status, text]).toEqual([0, expect.stringContaining('each analysed and counted once')]);
});
