import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { CONFIG_FILE, makeIgnoredFolder, type Place } from '#place';
import type * as Store from '#store';

/** Where a workspace keeps what it has learned. Working trees of one repository share all but `root`. */
export interface Home extends Place {
  folder: string;
  /** The observer is enabled, and is woken after this many events. */
  wakeAfter?: number;
}

const MIN_BATCH = 20;

interface Switches {
  learning?: unknown;
  observer?: { enabled?: unknown; minBatch?: unknown } | null;
}

/** `undefined` if learning is turned off. */
export function homeOf(place: Place): Home | undefined {
  const { learning, observer } = switchesIn(join(place.workspace, CONFIG_FILE)) ?? {};
  if (learning === false) return undefined;
  const wakeAfter = observer?.enabled === true ? Number(observer.minBatch) || MIN_BATCH : undefined;
  return { ...storedHome(place), wakeAfter };
}

/** The user's own, for all workspaces. */
export function userFolder({ XDG_DATA_HOME: data, HOME: home } = process.env): string {
  const shared = () => join(home || process.getBuiltinModule('node:os').homedir(), '.local/share');
  return join(data && isAbsolute(data) ? data : shared(), 'knack');
}

export function storedHome(place: Place): Home {
  return { ...place, folder: join(place.stateDir, 'learning') };
}

export function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException | undefined)?.code ?? '';
}

export function readIfThere(file: string): string | undefined {
  try {
    // Asking first is quicker than making the error.
    return existsSync(file) ? readFileSync(file, 'utf8') : undefined;
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(codeOf(error))) return undefined;
    throw error;
  }
}

export function namesIn(folder: string): string[] {
  try {
    return existsSync(folder) ? readdirSync(folder).sort() : [];
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(codeOf(error))) return [];
    throw error;
  }
}

export function makeFolder(home: Home, folder: string): void {
  const inTree = home.stateDir.startsWith(home.root) && !/[\\/]\.git[\\/]/.test(home.stateDir);
  if (inTree) makeIgnoredFolder(home.stateDir, 0o700);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** One write, so that processes can add at once. */
export function append(home: Home, file: string, records: readonly object[]): void {
  const text = records.map((record) => `${JSON.stringify(record)}\n`).join('');
  withFolder(home, file, () => appendFileSync(file, text, { mode: 0o600 }));
}

export function replace(home: Home, file: string, text: string | Uint8Array): void {
  const temporary = `${file}.${process.pid}.tmp`;
  withFolder(home, file, () => writeFileSync(temporary, text, { mode: 0o600 }));
  renameSync(temporary, file);
}

/** The records of some lines. A line that a full disk cut short has the next one joined to it. */
export function recordsIn<T>(text: string, version: number, what: string): T[] {
  return text.split('\n').flatMap((line) => {
    let record;
    try {
      record = JSON.parse(line.slice(line.lastIndexOf('{"version":'))) as T & { version: unknown };
    } catch {
      return [];
    }
    if (record.version === version) return record;
    throw new Error(
      `${what} has format version ${String(record.version)}, and this nx-knack reads version ${version}. Upgrade nx-knack.`,
    );
  });
}

function switchesIn(file: string): Switches | null {
  const text = readIfThere(file) ?? '';
  if (!/"learning"|"observer"|\0/.test(text)) return null;
  try {
    return JSON.parse(text) as Switches | null;
  } catch {
    // The parser of files with comments takes longer to load than a hook may take in all.
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    const { parseJson, readText } = require('#store') as typeof Store;
    return parseJson(readText(file, CONFIG_FILE), CONFIG_FILE).data as Switches | null;
  }
}

export function withFolder(home: Home, file: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
    makeFolder(home, dirname(file));
    write();
  }
}
