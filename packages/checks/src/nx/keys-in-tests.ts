// A test that needs an agent's key may skip itself without it. Nx would replay that pass to a user who has the key.
import { type Environment, hideKeys } from '#core';
import { askGit } from '#disk';
import { UNCACHED } from './environment';
import type { NxSite } from './start';

const TESTS = [
  '*.spec.*',
  '*.test.*',
  '*_test.*',
  '*test_*',
  '*/test/*',
  '*/tests/*',
  '*/e2e/*',
  '*test*.config.*',
  '*jest.*',
];

/** By workspace and withheld keys. */
const readKeys = new Map<string, string[]>();

/** What the commands of a check must be given for that. Its context has a key only if the workflow passes it on. */
export function shieldCache({ workspace, context: { env, logger } }: NxSite): Environment {
  const withheld = Object.keys(hideKeys()).filter(
    (name) => process.env[name] && env[name] !== process.env[name],
  );
  if (withheld.length === 0) return {};
  const memo = JSON.stringify([workspace, withheld]);
  const isRead = (name: string) =>
    askGit(workspace, ['grep', '-qwF', '--untracked', name, '--', ...TESTS]) !== undefined;
  const names = readKeys.get(memo) ?? withheld.filter(isRead);
  readKeys.set(memo, names);
  if (names.length === 0) return {};
  logger.warn(
    `The tests read ${names.join(', ')}, which only an agent gets. So they run without it, and outside Nx's cache.`,
  );
  return UNCACHED;
}
