import { randomUUID } from 'node:crypto';
import { askGit } from '#disk';

/** A ref can move, and a cache hit would save no baseline. */
export function benchmarkKeyOf(argv: readonly string[], workspaceRoot: string): string {
  if (argv.some((arg) => /^--save-?baseline/i.test(arg))) return randomUUID();
  const ref = /(?:^|\0)--against[=\0]([^\0]+)/.exec(argv.join('\0'))?.[1];
  return (ref && askGit(workspaceRoot, ['rev-parse', '--verify', '--quiet', '--end-of-options', ref])) ?? '';
}
