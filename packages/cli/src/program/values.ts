// Readers of the values of flags.
import { InvalidArgumentError } from 'commander';

/** For an option that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function list(text: string): string[] {
  return text.split(',').map((word) => word.trim());
}

export function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return Number(text);
}

export function whole(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number, 0 or more.');
  return Number(text);
}

export function share(text: string): number {
  const value = text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text || NaN);
  if (!(value >= 0 && value <= 1)) throw new InvalidArgumentError('It must be from 0 to 1, as in 0.7.');
  return value;
}
