// Installs the dependencies of a fresh clone, and again whenever the lockfile has changed.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changedAt = (file) =>
  statSync(new URL(`../${file}`, import.meta.url), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  // `prepare` would only build what the caller builds next.
  const { status } = spawnSync('npm ci --include=dev --ignore-scripts', { shell: true, stdio: 'inherit' });
  process.exitCode = status ?? 1;
}
