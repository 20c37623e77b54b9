// Whether what is installed is older than the lockfile. With nothing installed, or no lockfile, it is not.
import { lstatSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type * as Yaml from 'yaml';
import { readIfThere, unlessMissing } from '#disk';
import type { Installation } from './managers';

/** An install may write its lockfile a little after its state. */
const SLACK_MS = 2000;

interface NpmLock {
  packages?: Record<
    string,
    { version?: string; integrity?: string; link?: boolean; dev?: boolean } & Partial<
      Record<(typeof MAY_LACK)[number], boolean>
    >
  >;
}

interface PnpmLock {
  importers?: Record<string, unknown>;
  packages?: Record<string, unknown>;
}

const MAY_LACK = ['optional', 'devOptional', 'peer', 'extraneous', 'inBundle'] as const;

export function npmIsBehind({ folder, lockfile }: Installation): boolean {
  const [wanted, installed] = [lockfile, join(folder, 'node_modules/.package-lock.json')].map(
    (file) => parsed<NpmLock>(textOf(file), JSON.parse)?.packages,
  );
  if (!wanted || !installed) return false;
  const omitsDev = !Object.values(installed).some(({ dev }) => dev) && process.env.NODE_ENV === 'production';
  return Object.entries(wanted).some(([path, entry]) => {
    if (!path.includes('node_modules/')) return false;
    const found = unlessMissing(() => lstatSync(join(folder, path)));
    if (!found) return !MAY_LACK.some((flag) => entry[flag]) && !(entry.dev && omitsDev);
    // A link that the lockfile does not name is the user's, from `npm link`.
    if (found.isSymbolicLink()) return false;
    if (entry.link) return true;
    const recorded = installed[path]?.integrity;
    if (recorded && entry.integrity && recorded !== entry.integrity) return true;
    // `--package-lock-only` renews npm's own record too, so only the package can tell.
    const version = parsed<{ version?: unknown }>(
      textOf(join(folder, path, 'package.json')),
      JSON.parse,
    )?.version;
    return typeof version === 'string' && !version.includes(entry.version ?? '');
  });
}

export function pnpmIsBehind({ folder, lockfile }: Installation): boolean {
  const texts = [lockfile, join(folder, 'node_modules/.pnpm/lock.yaml')].map(textOf);
  if (texts[0] === texts[1]) return false;
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { parseAllDocuments } = require('yaml') as typeof Yaml;
  const parse = (text: string): unknown => {
    const document = parseAllDocuments(text, { uniqueKeys: false }).at(-1);
    return document?.errors.length === 0 ? document.toJS() : undefined;
  };
  const [wanted, installed] = texts.map((text) => parsed<PnpmLock>(text, parse));
  if (!wanted || !installed) return false;
  // A filtered install has fewer packages than the lockfile, and no other ones.
  const hasOther = Object.keys(installed.packages ?? {}).some((id) => !wanted.packages?.[id]);
  const differs = ([path, importer]: [string, unknown]) =>
    !isDeepStrictEqual(importer, installed.importers?.[path] ?? {});
  return hasOther || Object.entries(wanted.importers ?? {}).some(differs);
}

/** For the managers whose state does not say which lockfile it came from. */
export function isNewerThanState({ folder, lockfile, manager }: Installation): boolean {
  const [locked, installed] = [lockfile, join(folder, manager.state[0] as string)].map(
    (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs,
  );
  return locked !== undefined && installed !== undefined && locked > installed + SLACK_MS;
}

function textOf(file: string): string | undefined {
  return readIfThere(file)?.replace(/^\ufeff/, '');
}

/** A lockfile that cannot be read, as in the middle of a merge, cannot be installed either. */
function parsed<Lock>(text: string | undefined, parse: (text: string) => unknown): Lock | undefined {
  try {
    return text === undefined ? undefined : ((parse(text) ?? undefined) as Lock | undefined);
  } catch {
    return undefined;
  }
}
