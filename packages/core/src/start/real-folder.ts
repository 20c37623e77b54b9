import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { UsageError } from '#disk';

export function realFolder(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (cause) {
    throw new UsageError(`The folder ${resolve(path)} does not exist.`, { cause });
  }
}
