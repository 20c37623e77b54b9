import type { Hash } from 'node:crypto';

/** `node:crypto` costs 2 MB, and a run in memory has no use for it. */
export function newHasher(): Hash {
  return process.getBuiltinModule('node:crypto').createHash('sha256');
}

export function sha256(data: string | Uint8Array): string {
  return process.getBuiltinModule('node:crypto').hash('sha256', data);
}

/** For names that must differ, not for ones that must not be guessed. */
export function randomHex(length: number): string {
  return Array.from({ length }, () => Math.floor(Math.random() * 16).toString(16)).join('');
}
