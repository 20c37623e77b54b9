// Takes the CPU seconds of a shell script, with every process that it starts.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * The script is the first process of a new PID namespace, so it also reaps what is detached, such as Nx's plugin
 * workers. Other work on the machine does not count. The files that it writes start with `stem`.
 */
export function meter(script, { cwd, env, stem }) {
  const [log, times, processes] = ['log', 'times', 'processes'].map((kind) => `${stem}.${kind}`);
  writeFileSync(processes, '');
  const { status, error } = spawnSync(
    'unshare',
    [
      ...['--map-current-user', '--pid', '--fork', '--kill-child', '--mount-proc', 'bash', '-c'],
      'bash -c "$1" >"$2" 2>&1; status=$?; sleep 2; times >"$3"; exit $status',
      ...['meter', script, log, times],
    ],
    {
      cwd,
      stdio: ['ignore', 'inherit', 'inherit'],
      env: {
        ...env,
        RACE_PROCESSES: processes,
        NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, 'note-process.cjs'))}`,
      },
    },
  );
  if (error) throw error;
  const spans = [...readFileSync(times, 'utf8').matchAll(/(\d+)m([\d.]+)s/g)];
  return {
    status,
    cpu: spans.reduce((sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds), 0),
    processes: readFileSync(processes, 'utf8').split('\n').filter(Boolean).map(JSON.parse),
  };
}
