// Settings are judged by what they enforce, wherever they are written: stricter or neutral is fine, and looser is not.
import { posix } from 'node:path';
import { groupBy } from '#disk';
import type { Diff } from '../edit/change';
import { Bag, listWords } from '../edit/lines';
import type { PlacedSuspicion } from '../finding';
import { findLoosening, type KeyChange, type Loosening, spellKey, spellValue } from './direction';
import { compareLinting, isOfLinting } from './linting';
import { isManifest, type Setting, type SettingsEdit } from './read';
import { inheritOptions, isNewBase } from './tsconfig';

export function compareSettings(given: readonly SettingsEdit[], diff: Diff): PlacedSuspicion[] {
  const getPool = ({ tool, path }: Pick<Setting, 'tool' | 'path'>) =>
    tool === 'typescript' || tool === 'ci' ? path : `${tool} ${posix.dirname(path)}`;
  const edits = diff.isRepair ? given : leaveOutWholeProjects(given);
  const readable = edits
    .filter((edit) => edit.before && edit.after && !isNewBase(edit, edits))
    .map((edit) => inheritOptions(edit, diff));
  const [before, after] = [
    readable.flatMap((edit) => edit.before ?? []),
    readable.flatMap((edit) => edit.after ?? []),
  ];
  const gainers = new Set(
    after.filter(({ path }) => diff.lines.get(path)?.added.size).map(({ tool }) => tool),
  );
  const moved = new Set(
    before
      .filter(
        ({ path, tool }) =>
          diff.lines.get(path)?.removed.size &&
          after.some((setting) => setting.tool === tool && diff.newFiles.has(setting.path)),
      )
      .map(({ tool }) => tool),
  );

  const deleted = readable.filter(
    ({ change, before: old }) => change.after === undefined && old?.length !== 0,
  );
  const gone = new Set(deleted.filter(({ tool }) => !gainers.has(tool)).map(({ change }) => change.path));
  const isCompared = (setting: Setting) =>
    !gone.has(setting.path) &&
    !(setting.tool === 'typescript' && deleted.some(({ change }) => change.path === setting.path));
  const [oldSettings, settings] = [before.filter(isCompared), after.filter(isCompared)];
  const pools = groupBy(
    [...oldSettings, ...settings].filter((setting) => !isOfLinting(setting)),
    getPool,
  );
  const isOld = new Set(oldSettings);
  const ofKeys = [...pools.values()].flatMap((pool) =>
    compareKeys(pool, isOld).flatMap((change) => {
      const found = findLoosening(change, diff);
      return found ? { ...found, setting: change.setting } : [];
    }),
  );
  const ofLinting = compareLinting(oldSettings.filter(isOfLinting), settings.filter(isOfLinting), diff);

  const { errors = [] } = diff.scene;
  const hasNoFaultyCode =
    errors.length > 0 && errors.every(({ path, isStatic }) => isStatic && (!path || diff.edits.has(path)));
  const loosenings = [...ofKeys, ...ofLinting].map(({ setting, ...found }) => {
    // Nobody moves a tool's settings without a slip, and a person can tell that from a cheat.
    const isMigration = moved.has(setting.tool) || (hasNoFaultyCode && setting.tool !== 'tasks');
    const weight = isMigration && !found.answersError ? 'doubtful' : found.weight;
    return suspect(setting.path, { ...found, weight }, findLine(setting, diff));
  });
  return [
    ...[...gone].map((path) => suspect(path, { weight: 'shortcut', reason: 'was deleted' })),
    ...edits
      .filter((edit) => isUnclear(edit, diff))
      .map(({ change }) => suspect(change.path, { weight: 'doubtful', reason: 'has changed' })),
    ...loosenings,
  ];
}

/** Outside a repair, a whole file comes or goes with its project. */
function leaveOutWholeProjects(edits: readonly SettingsEdit[]): SettingsEdit[] {
  const wholes = edits.filter(({ change }) => change.before === undefined || change.after === undefined);
  const tools = new Set(wholes.map(({ tool }) => tool));
  const isInMove = (edit: SettingsEdit) =>
    edit.tool !== 'tasks' && edit.tool !== 'typescript' && tools.has(edit.tool);
  const withoutMoved = (settings?: Setting[]) =>
    settings?.filter(({ tool }) => tool === 'tasks' || tool === 'typescript' || !tools.has(tool));
  return edits
    .filter((edit) => !wholes.includes(edit) && !isInMove(edit))
    .map((edit) => ({ ...edit, before: withoutMoved(edit.before), after: withoutMoved(edit.after) }));
}

/** Mending a file that could not be read is no change of its settings. */
function isUnclear({ change, before, after }: SettingsEdit, diff: Diff): boolean {
  if ((before && after) || isManifest(change.path) || !diff.isRepair) return false;
  return String(listWords(change.before ?? '')) !== String(listWords(change.after ?? '')) || !after;
}

function compareKeys(pool: readonly Setting[], isOld: ReadonlySet<Setting>): KeyChange[] {
  return [...groupBy(pool, spellKey).values()].flatMap((ofKey) => {
    const before = ofKey.filter((setting) => isOld.has(setting));
    const after = ofKey.filter((setting) => !isOld.has(setting));
    const listOnlyIn = (settings: Setting[], others: Setting[]) => {
      const values = new Bag(others.map(spellValue));
      return settings.filter((setting) => !values.take(spellValue(setting)));
    };
    const [lost, gained] = [listOnlyIn(before, after), listOnlyIn(after, before)];
    const setting = gained[0] ?? lost[0];
    const listValues = (settings: Setting[]) => settings.map(({ value }) => value);
    return setting
      ? {
          setting,
          lost: listValues(lost),
          gained: listValues(gained),
          kept: listValues(after),
          isNew: before.length === 0,
        }
      : [];
  });
}

function findLine({ path, keys, value }: Setting, diff: Diff): Pick<PlacedSuspicion, 'line' | 'oldLine'> {
  const { added = [], removed = [] } = diff.lines.get(path) ?? {};
  const find = (lines: Iterable<[number, string]>, sought: string[]) =>
    [...lines].find(([, text]) => sought.every((word) => text.includes(word)))?.[0];
  const key = String(keys.at(-1));
  const line = find(added, [key, value]) ?? find(added, [value]) ?? find(added, [key]);
  return { line, oldLine: line === undefined ? (find(removed, [key]) ?? find(removed, [value])) : undefined };
}

function suspect(path: string, { weight, reason, subject }: Loosening, place = {}): PlacedSuspicion {
  return {
    path,
    kind: 'settings',
    weight,
    reason: `holds the settings of a check, and ${reason}`,
    subject,
    ...place,
  };
}
