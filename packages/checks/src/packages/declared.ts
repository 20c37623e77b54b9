// Where a manifest, or a package manager's settings, may name the version of a package.
import { toData } from './adapters/formats';
import { parseOverride, parseSpec } from './specs';

export const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies'];

export interface Declared {
  /** The keys that lead to it. */
  keys: string[];
  /** As it is written. */
  spec: string;
  /** Of an alias such as `npm:zod@3`, the real package. */
  name: string;
  range: string;
  role: 'dependency' | 'peer' | 'override' | 'narrow-override';
  /** Its name as an alias, and that of its catalog unless that is the default one. */
  alias?: string;
  catalog?: string;
  isInCatalog?: boolean;
}

export function listDeclared(data: unknown, keys: string[] = []): Declared[] {
  if (typeof data === 'string') return [readDeclaration(keys, data) ?? []].flat();
  return Object.entries(toData(data)).flatMap(([key, inner]) => listDeclared(inner, [...keys, key]));
}

/** Gives nothing if the keys lead to anything else. */
export function readDeclaration(keys: string[], spec: string): Declared | undefined {
  const [field = '', ...inner] = keys[0] === 'pnpm' || keys[0] === 'workspaces' ? keys.slice(1) : keys;
  const override = field === 'overrides' || field === 'resolutions' ? parseOverride(inner) : undefined;
  const key = override?.name ?? inner.at(-1);
  if (key === undefined) return undefined;
  const { name, range } = parseSpec(key, spec);
  const declared = { keys, spec, name, range, alias: name === key ? undefined : key };
  if (override) return { ...declared, role: override.isNarrow ? 'narrow-override' : 'override' };
  if (field === 'peerDependencies') return { ...declared, role: 'peer' };
  const catalog = field === 'catalogs' && inner[0] !== 'default' ? inner[0] : undefined;
  const isInCatalog = field === 'catalog' || field === 'catalogs';
  if (!isInCatalog && !DEPENDENCY_FIELDS.includes(field)) return undefined;
  return { ...declared, role: 'dependency', isInCatalog, catalog };
}
