// Where a manifest names the version of a package.
import { isPair, isScalar, parseDocument, visit } from 'yaml';

const DEPENDENCIES = ['dependencies', 'devDependencies', 'optionalDependencies'];

export interface Declaration {
  /** Of an alias such as `npm:zod@3`, the real package. */
  name: string;
  range: string;
  role: 'dependency' | 'peer' | 'override';
  isAlias: boolean;
  /** The text of the value, with its quotes. */
  start: number;
  end: number;
}

/** It reads `package.json` and the catalogs of pnpm, Yarn and Bun. JSON is YAML too. */
export function declarationsIn(text: string): Declaration[] {
  const found: Declaration[] = [];
  const document = parseDocument(text.replace(/^\ufeff/, ' '), { uniqueKeys: false, schema: 'failsafe' });
  visit(document, {
    Pair(_, { key, value }, ancestors) {
      if (!isScalar(key) || !isScalar(value) || !value.range) return;
      const keys = ancestors.filter(isPair).map((pair) => String(pair.key));
      const role = roleOf(keys);
      if (!role) return;
      const [, real, aliased = '*'] = /^npm:(@?[^@]+)(?:@(.*))?$/.exec(String(value.value)) ?? [];
      const written = key.value === '.' ? keys.at(-1) : key.value;
      const name = real ?? (role === 'override' ? overriddenBy(String(written)) : String(written));
      const [start, end] = value.range;
      found.push({
        name,
        range: real ? aliased : String(value.value),
        role,
        isAlias: real !== undefined,
        start,
        end,
      });
    },
  });
  return found;
}

function roleOf(keys: string[]): Declaration['role'] | undefined {
  const [first = ''] = keys[0] === 'pnpm' || keys[0] === 'workspaces' ? keys.slice(1) : keys;
  if (DEPENDENCIES.includes(first) || first === 'catalog' || first === 'catalogs') return 'dependency';
  if (first === 'peerDependencies') return 'peer';
  return first === 'overrides' || first === 'resolutions' ? 'override' : undefined;
}

/** A key may have parents and a range, as `a>b@2` and `**\/b` do. */
function overriddenBy(key: string): string {
  const last = key.replace(/.*[^@\s]>(?=[@a-z])/, '').replace(/(?<=[^/])@[^/]*$/, '');
  return /(?:@[^/]+\/)?[^/]+$/.exec(last)?.[0] ?? key;
}
