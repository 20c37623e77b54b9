import type { Workspace } from './workspace';

/** Gives a way to ask how many Nx commands have been started since. */
export function countStarts(workspace: Workspace): () => number {
  workspace.write({
    '../count.cjs': `if (/[\\\\/]nx(\\.js)?$/.test(process.argv[1] ?? '') && require('worker_threads').isMainThread)
      require('fs').appendFileSync(process.env.OUT + '/starts', process.argv.slice(2).join(' ') + '\\n');`,
  });
  workspace.env.NODE_OPTIONS = `--require ${workspace.top}/count.cjs`;
  return () => workspace.marks('starts').length;
}
