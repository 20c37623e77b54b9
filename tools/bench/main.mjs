// `npm run bench [-- <name>...]`: prints a table, and fails if a figure misses its goal.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import * as engine from './engine.mjs';
import { hooks } from './hooks.mjs';
import { format } from './measure.mjs';
import { snapshot } from './snapshot.mjs';

const { inMemoryStep, durableStep, ...alone } = engine;
// The peers come last. Once they are loaded, their async hooks and their heap slow all else in the process.
const benchmarks = { ...alone, snapshot, hooks, inMemoryStep, durableStep };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks);
const unknown = names.find((name) => !Object.hasOwn(benchmarks, name));
if (unknown)
  throw new Error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(benchmarks).join(', ')}.`);

async function loadPeers() {
  const cwd = join(import.meta.dirname, 'peers');
  const installed = existsSync(join(cwd, 'node_modules/.package-lock.json'));
  if (!installed && spawnSync('npm ci', { cwd, shell: true, stdio: ['ignore', 2, 2] }).status !== 0)
    process.exit(1);
  Object.assign(process.env, { MASTRA_TELEMETRY_DISABLED: '1', LANGSMITH_TRACING: 'false' });
  return import('./peers/index.js');
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'knack-bench-')));
console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} cores of ${cpus()[0]?.model}\n`);
console.log('| Measure | Result | Goal | Medians |\n| --- | --- | --- | --- |');
try {
  for (const name of names) {
    const peers = [inMemoryStep, durableStep].includes(benchmarks[name]) ? await loadPeers() : undefined;
    for await (const { measure, value, unit = '', detail = '', atLeast, atMost } of benchmarks[name]({
      scratch,
      peers,
    })) {
      const missed = value < atLeast || value > atMost;
      const goal = atLeast ? `at least ${atLeast}` : atMost ? `at most ${atMost}` : '';
      console.log(
        `| ${measure} | ${format(value)}${unit} | ${goal}${missed ? ', MISSED' : ''} | ${detail} |`,
      );
      if (missed) process.exitCode = 1;
    }
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
