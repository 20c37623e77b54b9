import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { defineBenchmark } from 'nx-knack/bench';
import { repository } from '../scratch.mjs';
import { check, inTurn, median, ratio } from './figures.mjs';

const require = createRequire(import.meta.url);
const { NODE_EXTRA_CA_CERTS, KNACK_RUN_ID, KNACK_STATE_DIR, ...env } = process.env;
const KNACK = join(repository, 'dist/packages/cli/src/main.js');
const ERROR = "a.ts(1,6): error TS2339: Property 'trimm' does not exist on type 'string'.\n";
const PASS = {
  hook_event_name: 'PostToolUse',
  tool_name: 'Bash',
  tool_input: { command: 'tsc' },
  tool_response: { stdout: 'A line of output.\n'.repeat(50) },
};
const FAILURE = { ...PASS, hook_event_name: 'PostToolUseFailure', error: `Exit code 2\n${ERROR}` };

/** A workspace with one lesson really learned, 10,000 instincts and 100,000 observations, and its installed hook. */
function workspaceIn(cwd) {
  const knack = (...args) =>
    execFileSync(process.execPath, [KNACK, ...args], {
      cwd,
      env,
      maxBuffer: Infinity,
    });
  mkdirSync(join(cwd, '.knack'), { recursive: true });
  writeFileSync(join(cwd, '.knack/config.json'), '{}');
  writeFileSync(join(cwd, 'a.ts'), 'text.trimm();\n');
  execFileSync('git', ['init', '-q'], { cwd });
  knack('hooks', 'install', 'claude');
  const { command } = JSON.parse(readFileSync(join(cwd, '.claude/settings.json'), 'utf8')).hooks
    .PostToolUse[0].hooks[0];
  let calls = 0;
  const run = (line, payload) =>
    spawnSync('sh', ['-c', line], {
      cwd,
      env,
      encoding: 'utf8',
      input: JSON.stringify({ cwd, tool_use_id: `call-${calls++}`, ...payload }),
    }).stdout;
  run(command, FAILURE);
  writeFileSync(join(cwd, 'a.ts'), 'text.trim();\n');
  run(command, PASS);

  const folder = join(cwd, '.git/knack/learning');
  const [{ file, id, fingerprint }] = JSON.parse(knack('instincts', 'list', '--json'));
  const text = readFileSync(file, 'utf8');
  for (let index = 1; index < 10_000; index++)
    writeFileSync(
      join(folder, `instincts/other-${index}.md`),
      text.replace(id, `other-${index}`).replace(fingerprint, `other-${index}`),
    );
  const log = join(folder, 'observations', readdirSync(join(folder, 'observations'))[0]);
  appendFileSync(log, `${readFileSync(log, 'utf8').split('\n')[0]}\n`.repeat(100_000));
  knack('fixes');
  return { cwd, command, run, folder };
}

function insideNx({ cwd, folder }) {
  // As in Nx's plugin worker: a fresh process that has called the hook before the tasks, and calls this one once.
  rmSync(join(folder, 'open'), { recursive: true });
  const script = `const { preTasksExecution, postTasksExecution } = require(${JSON.stringify(require.resolve('nx-knack'))});
const tasks = Array.from({ length: 20 }, (_, n) => ({ task: { id: n + ':test', target: { project: String(n), target: 'test' } }, status: 'success', code: 0 }));
preTasksExecution({}, { workspaceRoot: process.cwd() });
const start = performance.now();
postTasksExecution({}, { workspaceRoot: process.cwd(), taskResults: { ...tasks } });
console.log(performance.now() - start);`;
  const times = Array.from({ length: 11 }, () =>
    Number(execFileSync(process.execPath, ['-e', script], { cwd, env })),
  );
  check(
    readdirSync(join(folder, 'snapshots')).some((name) => name.startsWith('green')),
    'the passes were not recorded',
  );
  return median(times);
}

const common = { ...inTurn(41), setup: ({ scratch }) => workspaceIn(scratch) };
const bare = ({ run }) => run('node -e 0; exit 0', PASS);

export const ordinary = defineBenchmark({
  ...common,
  // The two differ by a few milliseconds, which fewer turns lose in the noise.
  turns: 201,
  cases: { bare, hook: ({ run, command }) => run(command, PASS) },
  figures: (ms) => [
    ratio("A client's hook on an ordinary event, against bare Node", ms.hook / ms.bare, { atMost: 1.25 }),
  ],
});

export const failing = defineBenchmark({
  ...common,
  cases: {
    bare,
    hook: ({ run, command }) =>
      check(run(command, FAILURE).includes('text.trim()'), 'the known fix was not shown'),
    // The part of the snapshot that grows with the repository. The rest of it stays in the figure.
    git: ({ cwd }) =>
      execFileSync('git', ['--no-optional-locks', 'status', '--porcelain=v2', '-uall'], { cwd, env }),
  },
  figures: (ms, data) => [
    ratio('The hook on a known failure, its git status aside', (ms.hook - ms.git) / ms.bare, { atMost: 3 }),
    { name: "Inside Nx's hook, for 20 tasks that pass", value: insideNx(data), unit: 'ms', atMost: 50 },
  ],
});

export const start = defineBenchmark({
  ...inTurn(41),
  cases: {
    bare: () => execFileSync(process.execPath, ['-e', '0'], { env }),
    version: () => execFileSync(process.execPath, [KNACK, '--version'], { env }),
  },
  figures: (ms) => [ratio('knack --version against bare Node', ms.version / ms.bare, { atMost: 3 })],
});
