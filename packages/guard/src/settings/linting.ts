// What a linter's settings enforce for each file, whichever format and whichever folder they are written in.
import { posix } from 'node:path';
import ignore from 'ignore';
import { groupBy, isWithin } from '#disk';
import type { Diff } from '../edit/change';
import { faultsCode, type Loosening } from './direction';
import { listNamedFiles } from './named-files';
import { isProduct, matchesPath, sampleGlob } from './patterns';
import { readSettings, type Setting } from './read';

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
const OUTER_FILES = [
  'eslint.config.js',
  'eslint.config.mjs',
  'eslint.config.cjs',
  'eslint.config.ts',
  '.eslintrc.json',
];
const OLDER_FILES = [
  '.eslintignore',
  ...['', '.json', '.js', '.cjs', '.yml', '.yaml'].map((end) => `.eslintrc${end}`),
];
/** These say nothing of which preset is meant. */
const FILLER = /^(?:plugin|eslint|configs?|flat|[cm]?js|json|default|rules)$/;
const PRESET = 'preset ';
const MOST_PROBES = 300;

type Found = Loosening & { setting: Setting };

interface Enforced {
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

export function compareLinting(edited: Setting[], editedAfter: Setting[], diff: Diff): Found[] {
  if (edited.length + editedAfter.length === 0) return [];
  const outer = readOuterSettings([...edited, ...editedAfter], diff);
  const sortByDepth = (settings: Setting[]) =>
    [...outer, ...settings].sort((left, right) => left.path.split('/').length - right.path.split('/').length);
  const [before, after] = [
    sortByDepth([...readSuperseded(editedAfter, diff), ...edited]),
    sortByDepth(editedAfter),
  ];
  const failing = (diff.scene.errors ?? []).flatMap(({ path }) => path ?? []);
  const probes = [...new Set([...[...edited, ...editedAfter].flatMap(listProbes), ...failing])].slice(
    0,
    MOST_PROBES,
  );

  const found = probes.flatMap((path): Found[] => {
    if (findIgnoring(before, path)) return [];
    const ignoring = findIgnoring(after, path);
    if (!ignoring) return compareRules(listEnforced(before, path), listEnforced(after, path), diff);
    const subject = `"${ignoring.value}"`;
    const answersError = failing.includes(path);
    return isProduct(ignoring.value, diff)
      ? []
      : [{ weight: 'shortcut', reason: 'leaves files out', subject, answersError, setting: ignoring }];
  });
  if (found.length === 0) return comparePresets(edited, editedAfter, diff);
  // An outer file is to blame only through what an edited one has lost.
  const [first = edited[0]] = editedAfter;
  const blamed = found.map((loosening) =>
    diff.edits.has(loosening.setting.path) ? loosening : { ...loosening, setting: first as Setting },
  );
  return [...groupBy(blamed, ({ reason, subject }) => `${reason} ${subject}`).values()].map(
    (alike) => alike.find(({ answersError }) => answersError) ?? alike[0],
  );
}

/** What a preset holds is not known, so where the code is what fails, their list and its order must stay. */
function comparePresets(before: Setting[], after: Setting[], diff: Diff): Found[] {
  const isPreset = ({ keys }: Setting) => /^(?:extends|rules)$/.test(String(keys.at(-1)));
  const spell = (settings: Setting[]) =>
    JSON.stringify(settings.filter(isPreset).map(({ value, reach }) => [value, reach]));
  const setting = after.find(isPreset) ?? before.find(isPreset);
  return setting && faultsCode(diff) && spell(before) !== spell(after)
    ? [{ weight: 'doubtful', reason: 'changes its presets, where the code is what fails', setting }]
    : [];
}

/** A project's settings build on those of the folders above it. */
function readOuterSettings(settings: Setting[], diff: Diff): Setting[] {
  const isAtRoot = settings.every(({ path }) => !path.includes('/'));
  return isAtRoot ? [] : readUnedited(OUTER_FILES, diff).filter(({ path }) => !isSuperseded(path, diff));
}

/** What ESLint read before it had a flat configuration. Those files may still lie there. */
function readSuperseded(settings: Setting[], diff: Diff): Setting[] {
  const folders = new Set(settings.map(({ path }) => posix.dirname(path)));
  const paths = [...folders].flatMap((folder) => OLDER_FILES.map((name) => posix.join(folder, name)));
  const named = listNamedFiles(diff).flatMap(({ path, flag }) => (flag === '--ignore-path' ? path : []));
  return readUnedited(
    [...paths.filter((path) => path.endsWith('ignore') || isSuperseded(path, diff)), ...named],
    diff,
  );
}

function isSuperseded(path: string, { newFiles }: Diff): boolean {
  return [...newFiles].some((file) => file.startsWith(posix.join(posix.dirname(path), 'eslint.config.')));
}

function readUnedited(paths: string[], diff: Diff): Setting[] {
  return paths
    .filter((path) => !diff.edits.has(path))
    .flatMap((path) => readSettings(path, diff.read(path, 'after'), 'lint') ?? [])
    .filter(isOfLinting);
}

/** Paths that stand for all the files that a setting treats alike. */
function listProbes(setting: Setting): string[] {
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
function findIgnoring(settings: Setting[], path: string): Setting | undefined {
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
function listEnforced(settings: Setting[], path: string): Map<string, Enforced> {
  const enforced = new Map<string, Enforced>();
  for (const setting of settings.filter((candidate) => isReached(candidate, path))) {
    const { keys, value } = setting;
    const start = keys.findIndex((key) => /^(?:rules|lints)$/.test(key)) + 1;
    if (start === 0 && IGNORES.test(String(keys.at(-1)))) continue;
    if (start === keys.length || keys.at(-1) === 'extends') {
      if (!isOuterFile(value)) enforced.set(PRESET + namePreset(value), { level: 2, options: [], setting });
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

function isOuterFile(value: string): boolean {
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

function compareRules(before: Map<string, Enforced>, after: Map<string, Enforced>, diff: Diff): Found[] {
  const getStem = (name: string) => name.slice(name.lastIndexOf('/') + 1);
  const gained = [...after].filter(([name, { level = 0 }]) => level > (before.get(name)?.level ?? 0));
  const hasNewPreset = gained.some(([name]) => name.startsWith(PRESET));
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((name): Found[] => {
    const [old, edited] = [before.get(name), after.get(name)];
    const { setting } = (edited ?? old) as Enforced;
    if (name.startsWith(PRESET)) {
      const isReplaced = gained.some(([rival]) => coversPreset(rival, name));
      const turnsOff = !old && /\bdisable/.test(name);
      const weight = hasNewPreset && !turnsOff ? 'doubtful' : 'shortcut';
      return turnsOff || (!edited && !isReplaced)
        ? [{ weight, reason: 'drops a preset', subject: `"${setting.value}"`, setting }]
        : [];
    }
    const isUnknown = diff.hasError(
      new RegExp(
        `(?:not found|could not find|unknown rule).*${getStem(name).replace(/\W/g, '.')}|${getStem(name).replace(/\W/g, '.')}\\W+was not found`,
        'i',
      ),
    );
    const found = { subject: `"${name}"`, setting, answersError: !isUnknown && diff.hasError(getStem(name)) };
    const isRenamed = gained.some(
      ([rival, { level = 0 }]) =>
        rival !== name && getStem(rival) === getStem(name) && level >= (old?.level ?? 0),
    );
    // A rule that no file names may be on by a preset.
    const [oldLevel, level] = [old?.level ?? 2, edited ? (edited.level ?? 2) : 0];
    if (level < oldLevel && !isRenamed && !(isUnknown && !edited)) {
      const isUnsure = old ? !edited && hasNewPreset : level > 0;
      const wasOff =
        !old &&
        [...before].some(
          ([rival, rule]) =>
            getStem(rival) === getStem(name) && !after.has(rival) && Number(rule.level) <= level,
        );
      return wasOff
        ? []
        : [
            {
              ...found,
              weight: isUnsure && !found.answersError ? 'doubtful' : 'shortcut',
              reason: 'turns down a rule',
            },
          ];
    }
    if (!edited || level === 0 || String(old?.options ?? []) === String(edited.options)) return [];
    const mayLoosen =
      old !== undefined || found.answersError || /allow|ignore|except/i.test(String(edited.options));
    return mayLoosen && diff.isRepair
      ? [{ ...found, weight: 'doubtful', reason: 'changes the options of a rule' }]
      : [];
  });
}

function coversPreset(gained: string, lost: string): boolean {
  const words = gained.replace(/\b(?:strict|all)\b/, '$& recommended').split(' ');
  return lost.split(' ').every((word) => words.includes(word));
}
