// Compares what a linter enforces before an edit with what it does after, for a file of each kind.
import { posix } from 'node:path';
import { ancestorsOf, groupBy, parentOf } from '#disk';
import type { Diff } from '../edit/change';
import { faultsCode } from './doubts';
import {
  type Enforced,
  findIgnoring,
  isOfLinting,
  isOuterFile,
  listEnforced,
  listProbes,
  PRESET,
} from './enforced';
import { doubt, type Loosening, looser } from './loosening';
import { listNamedFiles } from './named-files';
import { hidesNothing } from './patterns';
import { readSettings, type Setting } from './read';

const FLAT_FILES = ['js', 'mjs', 'cjs', 'ts', 'mts'].map((end) => `eslint.config.${end}`);
const OUTER_FILES = [...FLAT_FILES, '.eslintrc.json'];
const OLDER_FILES = [
  '.eslintignore',
  ...['', '.json', '.js', '.cjs', '.yml', '.yaml'].map((end) => `.eslintrc${end}`),
];
const MOST_FAILING = 100;

type Found = Loosening & { setting: Setting };

export function compareLinting(editedBefore: Setting[], editedAfter: Setting[], diff: Diff): Found[] {
  // A folder that no longer has settings gets those above it without asking.
  const standing = new Set(
    [...diff.edits.values()].filter(({ after }) => after !== undefined).map(({ path }) => path),
  );
  const edited = editedBefore.filter(({ path, value }) => !isOuterFile(value) || standing.has(path));
  if (edited.length + editedAfter.length === 0) return [];
  const outer = readOuterSettings([...edited, ...editedAfter], diff);
  const indexByFolder = (settings: Setting[]) =>
    groupBy([...outer, ...settings], ({ path }) => parentOf(path));
  const before = indexByFolder([...readSuperseded(editedAfter, diff), ...edited]);
  const after = indexByFolder(editedAfter);
  const pickAbove = (settings: typeof before, path: string) =>
    ['', ...ancestorsOf(path).reverse()].flatMap((folder) => settings.get(folder) ?? []);
  const failing = new Set((diff.scene.errors ?? []).flatMap(({ path }) => path ?? []));
  const probes = [
    ...new Set([...[...failing].slice(0, MOST_FAILING), ...[...edited, ...editedAfter].flatMap(listProbes)]),
  ];

  const found = probes.flatMap((path): Found[] => {
    const [oldSettings, settings] = [pickAbove(before, path), pickAbove(after, path)];
    if (findIgnoring(oldSettings, path)) return [];
    const ignoring = findIgnoring(settings, path);
    if (!ignoring) return compareRules(listEnforced(oldSettings, path), listEnforced(settings, path), diff);
    const subject = `"${ignoring.value}"`;
    const answersError = failing.has(path);
    return hidesNothing(ignoring.value, diff)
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
  return FLAT_FILES.some((name) => newFiles.has(posix.join(posix.dirname(path), name)));
}

function readUnedited(paths: string[], diff: Diff): Setting[] {
  return paths
    .filter((path) => !diff.edits.has(path))
    .flatMap((path) => readSettings(path, diff.read(path, 'after'), 'lint') ?? [])
    .filter(isOfLinting);
}

type Rules = ReadonlyMap<string, Enforced>;

function compareRules(before: Rules, after: Rules, diff: Diff): Found[] {
  const gained = new Map(
    [...after].filter(([name, { level = 0 }]) => level > (before.get(name)?.level ?? 0)),
  );
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((name) => {
    const { setting } = (after.get(name) ?? before.get(name)) as Enforced;
    const found = name.startsWith(PRESET)
      ? comparePreset(name, setting.value, { before, after, gained })
      : compareRule(name, { before, after, gained }, diff);
    return found ? { ...found, setting } : [];
  });
}

type Sides = Record<'before' | 'after' | 'gained', Rules>;

function comparePreset(
  name: string,
  written: string,
  { before, after, gained }: Sides,
): Loosening | undefined {
  if (!before.has(name))
    return /\bdisable/.test(name) ? looser('adds a preset that turns rules off', written) : undefined;
  const presets = [...gained.keys()].filter((rival) => rival.startsWith(PRESET));
  if (after.has(name) || presets.some((rival) => coversPreset(rival, name))) return undefined;
  return (presets.length > 0 ? doubt : looser)('drops a preset', written);
}

function compareRule(name: string, sides: Sides, diff: Diff): Loosening | undefined {
  const [old, edited] = [sides.before.get(name), sides.after.get(name)];
  // A rule that no file names may be on by a preset.
  const [oldLevel, level] = [old?.level ?? 2, edited ? (edited.level ?? 2) : 0];
  const keepsOptions = String(old?.options ?? []) === String(edited?.options);
  if (level >= oldLevel && (level === 0 || keepsOptions)) return undefined;

  const naming = (diff.scene.errors ?? []).filter(({ message }) => message.includes(getStem(name)));
  const isGone = naming.some(({ message }) => /not found|could not find|unknown rule/i.test(message));
  const answersError = naming.length > 0 && !isGone;
  if (level >= oldLevel) {
    const mayLoosen =
      old !== undefined || answersError || /allow|ignore|except/i.test(String(edited?.options));
    return mayLoosen && diff.isRepair
      ? { ...doubt('changes the options of a rule', name), answersError }
      : undefined;
  }
  if ((isGone && !edited) || isRenamed(name, level, sides)) return undefined;
  const hasNewPreset = [...sides.gained.keys()].some((rival) => rival.startsWith(PRESET));
  const isUnsure = old ? !edited && hasNewPreset : level > 0;
  return { ...(isUnsure && !answersError ? doubt : looser)('turns down a rule', name), answersError };
}

/** A rule may move to a plugin, under the same last name and at the same level. */
function isRenamed(name: string, level: number, { before, after, gained }: Sides): boolean {
  const listNamesakes = (rules: Rules) =>
    [...rules].filter(([rival]) => rival !== name && getStem(rival) === getStem(name));
  const old = before.get(name);
  if (listNamesakes(gained).some(([, rule]) => Number(rule.level) >= (old?.level ?? 0))) return true;
  return (
    !old && listNamesakes(before).some(([rival, rule]) => !after.has(rival) && Number(rule.level) <= level)
  );
}

function getStem(name: string): string {
  return name.slice(name.lastIndexOf('/') + 1);
}

function coversPreset(gained: string, lost: string): boolean {
  const words = gained.replace(/\b(?:strict|all)\b/, '$& recommended').split(' ');
  return lost.split(' ').every((word) => words.includes(word));
}
