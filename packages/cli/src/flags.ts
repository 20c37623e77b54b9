import { InvalidArgumentError } from 'commander';

export interface Flags {
  json?: boolean;
}

/** For an option that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export const RUN = ['[run]', 'a run id; default: the latest'] as const;

export function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return Number(text);
}
