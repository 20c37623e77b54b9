// Which bumps some errors may come from.
import { join } from 'node:path';
import type { ErrorSite } from '#checks';
import { readIfThere } from '#disk';
import { type Bump, moduleOf, pickLikeliest } from '../packages/bumps';

const MOST_FILES = 30;

interface Suspect {
  bump: Bump;
  /** Those of the package that the errors' files import, as `.` and `./sub`. A test runner has none. */
  entries: string[];
}

/** Those whose packages the errors name or their files import, or else any. */
export function listSuspects(
  errors: readonly ErrorSite[],
  bumps: readonly Bump[],
  workspace: string,
): Suspect[] {
  const paths = [...new Set(errors.flatMap(({ path }) => path ?? []))].slice(0, MOST_FILES);
  const messages = errors.slice(0, MOST_FILES).map(({ message }) => message);
  const said = [...paths.map((path) => readIfThere(join(workspace, path)) ?? ''), ...messages].join('\n');
  const specifiers = [...new Set(said.match(/(?<=['"])[@\w][\w@./-]*(?=['"])/g))];
  const listEntries = ({ key }: Bump) => {
    const module = moduleOf(key);
    const imported = specifiers.filter((specifier) => `${specifier}/`.startsWith(`${module}/`));
    const entries = imported.map((specifier) => `.${specifier.slice(module.length)}`);
    return entries.length === 0 && said.includes(`node_modules/${module}/`) ? ['.'] : entries;
  };
  const named = bumps.filter((bump) => listEntries(bump).length > 0);
  return pickLikeliest(named.length > 0 ? named : bumps).map((bump) => ({
    bump,
    entries: listEntries(bump),
  }));
}
