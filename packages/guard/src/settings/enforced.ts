// What a linter's settings enforce for one file, whichever format and whichever folder they are written in.
import { posix } from 'node:path';
import ignore from 'ignore';
import { isWithin } from '#disk';
import { matchesPath, sampleGlob } from './patterns';
import type { Setting } from './read';

const LEVELS: Record<string, number> = {
  off: 0,
  0: 0,
  false: 0,
  null: 0,
  none: 0,
  allow: 0,
  info: 0.5,
  warn: 1,
  warning: 1,
  1: 1,
  error: 2,
  deny: 2,
  2: 2,
  true: 2,
};
const IGNORES = /^(?:ignores|ignorePatterns|eslintIgnore)$/;
/** These say nothing of which preset is meant. */
const FILLER = /^(?:plugin|eslint(?:rc)?|configs?|flat|[cm]?js|json|default|rules)$/;
export const PRESET = 'preset ';

export interface Enforced {
  level?: number;
  options: string[];
  setting: Setting;
}

export function isOfLinting({ keys, tool }: Setting): boolean {
  const key = String(keys.at(-1));
  const isRule = keys.slice(0, -1).some((name) => /^(?:rules|lints)$/.test(name)) || /^report[A-Z]/.test(key);
  return tool === 'other'
    ? isRule
    : tool === 'lint' && (isRule || IGNORES.test(key) || /^(?:extends|rules)$/.test(key));
}

/** Paths that stand for all the files that a setting treats alike. */
export function listProbes(setting: Setting): string[] {
  const { keys, value, reach, path } = setting;
  const globs = IGNORES.test(String(keys.at(-1)))
    ? [value]
    : [...(reach?.files ?? []), ...(reach?.ignores ?? [])];
  return ['src/any.ts', 'src/any.js', ...globs.flatMap(sampleGlob)].map((sample) =>
    posix.join(posix.dirname(path), sample),
  );
}

/** Gives nothing for a file outside its folder. */
function toLocalPath({ path: holder }: Setting, path: string): string | undefined {
  const folder = posix.dirname(holder);
  return folder === '.' || isWithin(folder, path) ? posix.relative(`/${folder}`, `/${path}`) : undefined;
}

/** The last pattern that has a file decides. The older format reads its patterns as git does. */
export function findIgnoring(settings: Setting[], path: string): Setting | undefined {
  const deciding = settings.findLast((setting) => {
    const key = String(setting.keys.at(-1));
    const local =
      IGNORES.test(key) && !setting.keys.includes('rules') ? toLocalPath(setting, path) : undefined;
    const pattern = setting.value.replace(/^!/, '');
    if (!local || local.startsWith('..')) return false;
    return key === 'ignores' ? matchesPath(pattern, local) : ignore().add(pattern).ignores(local);
  });
  return deciding?.value.startsWith('!') ? undefined : deciding;
}

function isReached(setting: Setting, path: string): boolean {
  const local = toLocalPath(setting, path);
  const { files = [], ignores = [] } = setting.reach ?? {};
  const isFlat = setting.path.includes('.config.');
  const has = (glob: string) =>
    matchesPath(isFlat || glob.includes('/') ? glob : `**/${glob}`, String(local));
  const isLeftOut = [
    ...ignores,
    ...files.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)),
  ].some(has);
  const wanted = files.filter((glob) => !glob.startsWith('!'));
  return local !== undefined && (wanted.length === 0 || wanted.some(has)) && !isLeftOut;
}

/** By the name of each rule and preset. A later setting overrides an earlier one. */
export function listEnforced(settings: Setting[], path: string): Map<string, Enforced> {
  const enforced = new Map<string, Enforced>();
  for (const setting of settings.filter((candidate) => isReached(candidate, path))) {
    const { keys, value } = setting;
    const start = keys.findIndex((key) => /^(?:rules|lints)$/.test(key)) + 1;
    if (start === 0 && IGNORES.test(String(keys.at(-1)))) continue;
    if (start === keys.length || keys.at(-1) === 'extends') {
      enforced.set(PRESET + (isOuterFile(value) ? 'outer' : namePreset(value)), {
        level: 2,
        options: [],
        setting,
      });
      continue;
    }
    // Biome and Cargo put their rules in groups.
    const length = /biome|Cargo/.test(setting.path) ? 2 : 1;
    const name = start === 0 ? String(keys.at(-1)) : keys.slice(start, start + length).join('/');
    const rest = start === 0 ? [] : keys.slice(start + length).filter((key) => key !== 'level');
    const known = enforced.get(name);
    const isSameBlock = known?.setting.reach === setting.reach && known?.setting.path === setting.path;
    const isLevel =
      rest.length === 0 &&
      Object.hasOwn(LEVELS, value) &&
      !(isSameBlock && known?.level !== undefined && setting.reach);
    if (isLevel) enforced.set(name, { level: LEVELS[value], options: [], setting });
    else
      enforced.set(name, {
        level: known?.level,
        options: [...(known?.options ?? []), [...rest, value].join(' ')],
        setting,
      });
  }
  return enforced;
}

export function isOuterFile(value: string): boolean {
  return /^\.\..*(?:\.eslintrc|eslint\.config)/.test(value);
}

/** `plugin:@typescript-eslint/recommended` and `tseslint.configs.recommended` are one preset. */
function namePreset(value: string): string {
  const words =
    value
      .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
      .toLowerCase()
      .match(/[a-z]+/g) ?? [];
  return [...new Set(words.filter((word) => !FILLER.test(word)))].sort().join(' ');
}
