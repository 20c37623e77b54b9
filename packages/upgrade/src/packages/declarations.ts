// Where a manifest names the version of a package.
import { isPair, isScalar, parseDocument, visit } from 'yaml';
import { parseOverride, parseSpec } from '#checks';
import { measureBom, withoutBom } from '#disk';

const DEPENDENCIES = ['dependencies', 'devDependencies', 'optionalDependencies', 'catalog', 'catalogs'];

export interface Declaration {
  /** The keys that lead to it. */
  keys: string[];
  /** Of an alias such as `npm:zod@3`, the real package. */
  name: string;
  range: string;
  role: 'dependency' | 'peer' | 'override' | 'narrow-override';
  /** Its name as an alias, and that of its catalog unless that is the default one. */
  alias?: string;
  catalog?: string;
  /** Of the range, in the text. */
  start: number;
}

/** It reads `package.json` and the catalogs of pnpm, Yarn and Bun. JSON is YAML too. */
export function declarationsIn(saved: string): Declaration[] {
  const text = withoutBom(saved);
  const found: Declaration[] = [];
  const document = parseDocument(text, { uniqueKeys: false, schema: 'failsafe' });
  visit(document, {
    Pair(_, { key, value }, ancestors) {
      if (!isScalar(key) || !isScalar(value) || !value.range) return;
      const keys = [...ancestors.filter(isPair).map((pair) => String(pair.key)), String(key.value)];
      const declared = readDeclaration(keys, String(value.value));
      const [start, end] = value.range;
      const offset = declared ? text.slice(start, end).lastIndexOf(declared.range) : -1;
      if (declared && offset >= 0) found.push({ ...declared, start: measureBom(saved) + start + offset });
    },
  });
  return found;
}

function readDeclaration(keys: string[], spec: string): Omit<Declaration, 'start'> | undefined {
  const [field = '', ...inner] = keys[0] === 'pnpm' || keys[0] === 'workspaces' ? keys.slice(1) : keys;
  const override = field === 'overrides' || field === 'resolutions' ? parseOverride(inner) : undefined;
  const key = override?.name ?? inner.at(-1);
  if (key === undefined) return undefined;
  const { name, range } = parseSpec(key, spec);
  const declared = { keys, name, range, alias: name === key ? undefined : key };
  if (override) return { ...declared, role: override.isNarrow ? 'narrow-override' : 'override' };
  if (field === 'peerDependencies') return { ...declared, role: 'peer' };
  const catalog = field === 'catalogs' && inner[0] !== 'default' ? inner[0] : undefined;
  return DEPENDENCIES.includes(field) ? { ...declared, role: 'dependency', catalog } : undefined;
}
