// `node tools/learning/soak.mjs [observations] [kills]`: eight writers record while the observer is killed at
// random and its agent fails a third of the time. Each observation must end up analysed and counted once.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { repository, scratchEnv } from '../scratch.mjs';

const require = createRequire(import.meta.url);
const WRITERS = 8;
const [total = 100_000, kills = 60] = process.argv.slice(2).map(Number);
const each = Math.ceil(total / WRITERS / 100) * 100;

// Of each hundred events one is a correction, for the miner to count, and one a marker, for the agent to cite.
// They are spread over five days, so that files are archived while writers add to them.
const WRITER = `
const { observe } = require(${JSON.stringify(require.resolve('#observe'))});
const place = require(${JSON.stringify(require.resolve('#disk'))}).locate('.');
const [name, count, pause] = process.argv.slice(1).map(Number);
for (let n = 0; n < count; n++) {
  const at = Date.now() - (4 - Math.floor((5 * n) / count)) * 86400000;
  const id = 'o' + name + 'x' + n + 'z';
  const told = n % 100 === 0 ? { kind: 'prompt', text: 'Never use moment', cwd: process.cwd() + '/' + id }
    : { kind: 'command', exitCode: 0, command: (n % 100 === 1 ? 'marker ' : 'job ') + id };
  observe(place, [{ id, at, source: 'soak', session: 's' + name, cwd: process.cwd(), ...told }]);
  if (n % 10 === 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
}`;

const AGENT = String.raw`p=$(cat)
case $(($(od -An -N2 -tu2 /dev/urandom) % 9)) in
  0) exit 1 ;;
  1) echo Reached max turns; exit 0 ;;
  2) echo rate limit >&2; exit 1 ;;
esac
printf '%s\n' "$p" | grep -o 'o[0-9]x[0-9]*z' >> "$ANSWERED"
cites=$(printf '%s\n' "$p" | sed -n 's/^\[\([0-9]*\)\].*: marker .*/\1/p' | paste -sd, -)
echo '{"instincts": [{"trigger": "when a marker is due", "action": "Set the marker.", "cites": ['$cites']}]}'`;

const top = realpathSync(mkdtempSync(join(tmpdir(), 'knack-soak-')));
const cwd = join(top, 'tree');
const env = { ...scratchEnv(top), HOME: top, XDG_DATA_HOME: top, ANSWERED: join(top, 'answered') };
const main = join(repository, 'dist/packages/cli/src/main.js');
const json = (...args) => JSON.parse(execFileSync(process.execPath, [main, ...args, '--json'], { cwd, env }));
const peaks = [];

/** One analysis, killed after a time if one is given. Its peak memory is noted beside how far the log had got. */
async function observeOnce(flag, killAfterMs) {
  const child = spawn(process.execPath, [main, 'observe', flag], {
    cwd,
    env,
    stdio: ['ignore', 'ignore', 2],
  });
  const killer = killAfterMs && setTimeout(() => child.kill('SIGKILL'), killAfterMs);
  let peak = 0;
  const meter = setInterval(() => {
    try {
      peak = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1]) / 1024;
    } catch {
      // It has just ended, or this is not Linux.
    }
  }, 25);
  const [, signal] = await once(child, 'exit');
  clearInterval(meter);
  clearTimeout(killer);
  peaks.push(peak);
  return signal !== null;
}

try {
  mkdirSync(join(cwd, '.knack'), { recursive: true });
  execFileSync('git', ['init', '-q'], { cwd, env });
  const agents = { flaky: { type: 'command', command: ['sh', '-c', AGENT] } };
  writeFileSync(join(cwd, '.knack/config.json'), JSON.stringify({ agents, observer: { agent: 'flaky' } }));
  let writing = WRITERS;
  for (let name = 0; name < WRITERS; name++)
    spawn(process.execPath, ['-e', WRITER, name, each, 60], { cwd, env, stdio: 'inherit' }).on(
      'exit',
      () => writing--,
    );

  let [killed, lifetime] = [0, 1000];
  for (let isDone = false; !isDone; await sleep(1)) {
    const wasWriting = writing > 0;
    const startedAt = Date.now();
    // From when it has started to when it would have ended by itself, whatever the machine's speed.
    const wasKilled = await observeOnce('--now', killed < kills && lifetime * (0.5 + Math.random()));
    lifetime = wasKilled ? lifetime * 1.05 : (lifetime + Date.now() - startedAt) / 2;
    killed += Number(wasKilled);
    if (wasWriting || wasKilled) continue;
    const { model, miner } = json('observe');
    if (model.setAside > 0) await observeOnce('--replay');
    isDone = model.waiting + model.setAside + miner.waiting === 0;
  }

  const count = each * WRITERS;
  const { miner, model } = json('observe');
  const answered = readFileSync(env.ANSWERED, 'utf8').trim().split('\n');
  const sightings = Object.fromEntries(json('instincts', 'list').map((one) => [one.kind, one.sightings]));
  assert.deepEqual([miner.analysed, model.analysed, new Set(answered).size], [count, count, count]);
  assert.deepEqual(sightings, { correction: count / 100, model: count / 100 });
  const quarter = (n) => Math.max(...peaks.slice((n * peaks.length) / 4, ((n + 1) * peaks.length) / 4));
  console.log(
    `${count} observations, each analysed and counted once, in ${peaks.length} runs with ${killed} kills.`,
  );
  console.log(`Sent again after a kill: ${answered.length - count}.`);
  console.log(
    `Peak memory by quarter of the runs: ${[0, 1, 2, 3].map((n) => quarter(n).toFixed(0)).join(', ')} MB.`,
  );
} finally {
  rmSync(top, { recursive: true, force: true });
}
