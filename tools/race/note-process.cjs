// Loaded by every Node process of a race, to note its command line and its own CPU seconds.
const { appendFileSync } = require('node:fs');
const { isMainThread } = require('node:worker_threads');

const { RACE_PROCESSES } = process.env;
const args = process.argv.slice(1);
const startedAt = Date.now();
if (isMainThread)
  process.on('exit', () => {
    const { user, system } = process.cpuUsage();
    appendFileSync(RACE_PROCESSES, `${JSON.stringify({ startedAt, cpu: (user + system) / 1e6, args })}\n`);
  });
