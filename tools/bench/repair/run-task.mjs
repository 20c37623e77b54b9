// Runs one task with the real command, in a fresh repository with no Nx. The agent and the checker are scripts.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { commitAll, repository, scratchEnv } from '../../scratch.mjs';
import { check } from '../figures.mjs';
import { createAgent, createCounter, writeFiles } from './fixture.mjs';

const KNACK = join(repository, 'dist/packages/cli/src/main.js');

/** As many source files as `count`, 20 in each folder. */
export function listSources(count, textOf) {
  const pathOf = (index) => `src/p${Math.floor(index / 20)}/f${index}.ts`;
  return Object.fromEntries(Array.from({ length: count }, (_, index) => [pathOf(index), textOf(index)]));
}

/** Gives what our own process used, and the agent's calls. */
export function runTask(files, task) {
  return inScratchFolder((top) => runIn(top, { files, task, mends: [] }));
}

/** `listErrors` is a shell command that prints errors as tsc does. The result also has the `rounds` of checks. */
export function runRepair({ files, mends, listErrors }, { patience, nodeOptions }) {
  return inScratchFolder((top) => {
    const rounds = createCounter(join(top, 'rounds'));
    writeFiles(top, { 'types.sh': `echo >> '${rounds.file}'; ${listErrors} | grep . && exit 2; exit 0` });
    const task = { fix: { run: `sh '${join(top, 'types.sh')}'` }, patience };
    return { ...runIn(top, { files, task, mends, nodeOptions }), rounds: rounds.read() };
  });
}

function runIn(top, { files, task, mends, nodeOptions = [] }) {
  const root = join(top, 'tree');
  const env = { ...scratchEnv(top), XDG_DATA_HOME: top };
  const usageFile = join(top, 'usage.json');
  const agent = createAgent(top, mends);
  writeFiles(root, { ...files, '.knack/config.json': agent.config });
  writeFiles(top, {
    'flow.json': { tasks: [{ id: 'task', ...task }] },
    'report.cjs': `process.on('exit', () => require('node:fs').writeFileSync(${JSON.stringify(usageFile)}, JSON.stringify(process.resourceUsage())));`,
  });
  commitAll(root, env);

  const args = [...nodeOptions, '-r', join(top, 'report.cjs'), KNACK, 'run', join(top, 'flow.json')];
  const options = { cwd: root, env, encoding: 'utf8', maxBuffer: Infinity };
  const { status, signal, stdout, stderr } = spawnSync(process.execPath, args, options);
  check(status === 0, `the task ended with ${signal ?? status}:\n${(stderr + stdout).slice(-2000)}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(usageFile, 'utf8'));
  return {
    overriddenDuration: (userCPUTime + systemCPUTime) / 1000,
    megabytes: maxRSS / 1024,
    calls: agent.calls.read(),
  };
}

function inScratchFolder(work) {
  const top = mkdtempSync(join(tmpdir(), 'knack-task-'));
  try {
    return work(top);
  } finally {
    rmSync(top, { recursive: true });
  }
}
