import { Refusal } from './errors';

export function checkVersion(found: unknown, known: number, what: string): void {
  if (found !== known) throw new Refusal(describeOtherVersion(found, known, what));
}

export function describeOtherVersion(found: unknown, known: number | string, what: string): string {
  return `${what} has format version ${String(found)}, and this nx-knack reads version ${known}. Upgrade nx-knack.`;
}
