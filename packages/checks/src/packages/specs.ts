// How a manifest names a package and its version.
import { splitId } from './adapters/formats';

/** The package that a dependency really is, and its range. `npm:zod@3` is an alias, and Yarn's `npm:^3` is none. */
export function parseSpec(key: string, spec: string): { name: string; range: string } {
  const target = spec.replace(/^npm:/, '');
  if (target === spec || !/^(@|[a-z])|^\w[^@\s]*@/i.test(target)) return { name: key, range: target };
  const { name, version } = splitId(target);
  return { name, range: version };
}

/**
 * An override is narrow if it is for a parent or for some versions, as `a>b`, `a/b` and `b@<2` are. `keys` lead to
 * it, as npm nests them.
 */
export function parseOverride(keys: readonly string[]): { name: string; isNarrow: boolean } {
  const selector = keys.filter((key) => key !== '.').join('>');
  const last = selector.replace(/.*[^@\s]>(?=[@a-z])/, '').replace(/(?<=[^/])@[^/]*$/, '');
  const name = /(?:@[^/]+\/)?[^/]+$/.exec(last)?.[0] ?? selector;
  return { name, isNarrow: selector.replace(/^\*\*\//, '') !== name };
}
