import { join } from 'node:path';
import type { StoredRun } from '#core';
import { checkVersion, readIfThere, replaceFile } from '#disk';

const VERSION = 1;
const FILE = 'checked.json';

/** Notes that the checks which an applying left for later have passed. If the note is lost, they run again. */
export function markChecked({ folder }: StoredRun, checks: string[], ms: number): void {
  replaceFile(join(folder, FILE), JSON.stringify({ version: VERSION, checks, ms }), { durable: false });
}

export function checkedOf({ folder }: StoredRun): { checks: string[]; ms: number } | undefined {
  const text = readIfThere(join(folder, FILE));
  if (!text) return undefined;
  const { version, ...checked } = JSON.parse(text) as { version: number; checks: string[]; ms: number };
  checkVersion(version, VERSION, join(folder, FILE));
  return checked;
}
