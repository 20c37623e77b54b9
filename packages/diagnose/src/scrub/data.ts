import { isSecretName } from './secret-names';
import { REDACTED } from './span';

/** A deep copy with every string scrubbed, and whatever a secret-named key or flag holds replaced. */
export function scrubData(data: unknown, scrubText: (text: string) => string): unknown {
  const ancestors = new Set<object>();

  function copy(value: unknown, secret: boolean): unknown {
    if (typeof value === 'string') return secret && value !== '' ? REDACTED : scrubText(value);
    if (typeof value === 'number') return secret ? REDACTED : value;
    if (typeof value !== 'object' || value === null) return value;
    if (value instanceof Date) return new Date(value);
    if (ancestors.has(value)) return '[Circular]';
    ancestors.add(value);
    const result = Array.isArray(value)
      ? value.map((item: unknown, index) => copy(item, secret || isValueOfSecretFlag(value[index - 1], item)))
      : Object.fromEntries(
          Object.entries(value).map(([key, item]) => [
            scrubText(key),
            copy(item, secret || isSecretName(key)),
          ]),
        );
    ancestors.delete(value);
    return result;
  }

  return copy(data, false);
}

function isValueOfSecretFlag(previous: unknown, item: unknown): boolean {
  if (typeof previous !== 'string' || typeof item !== 'string' || item.startsWith('-')) return false;
  return /^--[\w-]+$/.test(previous) && isSecretName(previous);
}
