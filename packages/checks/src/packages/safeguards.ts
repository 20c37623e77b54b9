// The settings that keep a young release out, or a package's scripts from running. Only the user may change one.
import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { groupBy, withoutBom } from '#disk';
import { type Data, parseData, toData } from './adapters/formats';

/** In any manager's spelling, once its hyphens are gone. */
const SAFEGUARD = new RegExp(
  `^(${[
    'min(imum)?ReleaseAge\\w*|before|npmMinimalAgeGate|npmPreapprovedPackages|trustPolicy\\w*',
    '(allow|ignore|enable|strictAllow|dangerouslyAllowAll)Scripts|trustedDependencies',
    '(allow|strictDep|dangerouslyAllowAll)Builds|(only|never|ignored)BuiltDependencies\\w*|built',
  ].join('|')})$`,
  'i',
);
const SETTING_LINE = /^[ \t]*["']?([\w-]+)["']?(?:\[\])?[ \t]*=[ \t]*(\[[^\]]*\]|.*)/gm;

const READERS = new Map<string, (text: string) => Data | undefined>([
  ['package.json', readManifest],
  ['pnpm-workspace.yaml', (text) => parseData('yaml', text)],
  ['.yarnrc.yml', (text) => parseData('yaml', text)],
  ['.npmrc', readLines],
  ['bunfig.toml', readLines],
]);

/** The first that an edit changes. */
export function findChangedSafeguard(
  path: string,
  readTexts: () => (string | undefined)[],
): string | undefined {
  const read = READERS.get(posix.basename(path));
  if (!read) return undefined;
  const [before = {}, after = {}] = readTexts().map((text) => read(text ?? ''));
  return Object.keys({ ...before, ...after }).find(
    (key) => SAFEGUARD.test(key.replace(/.*\.|-/g, '')) && !isDeepStrictEqual(before[key], after[key]),
  );
}

function readManifest(text: string): Data {
  const manifest = parseData('json', text) ?? {};
  const built = Object.entries(toData(manifest.dependenciesMeta)).map(([name, meta]) => [
    `dependenciesMeta.${name}.built`,
    toData(meta).built,
  ]);
  return { ...manifest, ...toData(manifest.pnpm), ...(Object.fromEntries(built) as Data) };
}

function readLines(text: string): Data {
  const lines = groupBy([...withoutBom(text).matchAll(SETTING_LINE)], ([, key]) => String(key));
  return Object.fromEntries(
    [...lines].map(([key, found]) => [key, found.map(([, , value]) => value?.trim())]),
  );
}
