// Preloaded into `knack`: at the Nth write to the disk, it dies by SIGKILL, finds the disk full, or stands still
// while a script acts for the user.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');

const { KILL_AT, FULL_AT, ACT_AT, OUT } = process.env;
delete process.env.ACT_AT;
delete process.env.KILL_AT;
delete process.env.FULL_AT;
process.env.RUNNER_PID = process.pid;
let calls = 0;

for (const name of [
  'writeSync',
  'renameSync',
  'unlinkSync',
  'mkdirSync',
  'rmdirSync',
  'chmodSync',
  'fdatasyncSync',
]) {
  const real = fs[name];
  fs[name] = (...args) => {
    const isWrite = name === 'writeSync';
    if (isWrite && args[0] <= 2) return real(...args);
    calls++;
    if (calls === Number(ACT_AT)) spawnSync('sh', [`${OUT}/act`, 'write']);
    const tear = () =>
      isWrite && Buffer.isBuffer(args[1]) && real(args[0], args[1], args[2], args[3] >> 1, args[4]);
    if (calls === Number(KILL_AT)) {
      tear();
      process.kill(process.pid, 'SIGKILL');
    }
    if (isWrite && calls >= Number(FULL_AT)) {
      tear();
      throw Object.assign(new Error('ENOSPC: no space left on device, write'), {
        code: 'ENOSPC',
        syscall: 'write',
      });
    }
    return real(...args);
  };
}
