import { posix } from 'node:path';
import { tryParseJson, withoutBom } from '#disk';

const FIELDS = [
  'name',
  'dependencies',
  'devDependencies',
  'optionalDependencies',
  'peerDependencies',
  'overrides',
  'resolutions',
  'pnpm',
  'workspaces',
  'catalog',
  'catalogs',
  'allowScripts',
  'trustedDependencies',
  'dependenciesMeta',
];

/** Whether a file of this name says what is to be installed. */
export function isManifest(path: string): boolean {
  return ['package.json', 'pnpm-workspace.yaml', '.yarnrc.yml'].includes(posix.basename(path));
}

/** Equal for two texts of a manifest that ask for the same packages. A file that is not there has no text. */
export function dependenciesIn(path: string, text = '{}'): string | undefined {
  if (!path.endsWith('.json')) return text;
  const parsed = tryParseJson(withoutBom(text));
  // Nothing can be installed from it, and the checks say what is wrong with it.
  if (parsed === undefined) return undefined;
  const manifest = Object(parsed) as Record<string, unknown>;
  return JSON.stringify(
    FIELDS.map((field) => manifest[field]),
    sortKeys,
  );
}

function sortKeys(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
