// Settings are judged by what they enforce, wherever they are written: stricter or neutral is fine, and looser is not.
import { posix } from 'node:path';
import { groupBy } from '#disk';
import type { Diff } from '../edit/change';
import { Bag, listWords } from '../edit/lines';
import type { PlacedSuspicion } from '../finding';
import { findLoosening, spellKey, spellValue } from './direction';
import { OF_LOADING } from './doubts';
import { isOfLinting } from './enforced';
import { compareLinting } from './linting';
import type { KeyChange, Loosening } from './loosening';
import { isManifest, type Setting, type SettingsEdit, type Tool } from './read';
import { inheritOptions, isNewBase } from './tsconfig';

export function compareSettings(given: readonly SettingsEdit[], diff: Diff): PlacedSuspicion[] {
  const edits = diff.isRepair ? given : leaveOutWholeProjects(given);
  const readable = edits.filter((edit) => edit.before && edit.after && !isNewBase(edit, edits));
  const deleted = readable.filter(({ change, before }) => change.after === undefined && before?.length !== 0);
  const gone = deleted.filter((edit) => !hasHeir(edit, edits));
  // A tsconfig is compared with itself alone.
  const compared = readable
    .filter((edit) => !gone.includes(edit) && !(edit.tool === 'typescript' && deleted.includes(edit)))
    .map((edit) => inheritOptions(edit, diff));
  const before = compared.flatMap((edit) => edit.before ?? []);
  const after = compared.flatMap((edit) => edit.after ?? []);

  const migrating = listMigrating(before, after, diff);
  const loosenings = [
    ...compareOthers(before, after, diff),
    ...compareLinting(before.filter(isOfLinting), after.filter(isOfLinting), diff),
  ].map(({ setting, ...found }) => {
    // Few move a tool's settings without a slip, and a person can tell that from a cheat.
    const weight = migrating.has(setting.tool) && !found.answersError ? 'doubtful' : found.weight;
    return suspect(setting.path, { ...found, weight }, findLine(setting, diff));
  });
  const unclear = edits.filter((edit) => isUnclear(edit, diff));
  return [
    ...gone.map(({ change }) => suspect(change.path, { weight: 'shortcut', reason: 'was deleted' })),
    ...unclear.map(({ change }) => suspect(change.path, { weight: 'doubtful', reason: 'has changed' })),
    ...loosenings,
  ];
}

/** Another file may have taken over the settings of one that is deleted. */
function hasHeir({ tool }: SettingsEdit, edits: readonly SettingsEdit[]): boolean {
  const isHeir = ({ change, after = [] }: SettingsEdit) =>
    after.some((setting) => setting.tool === tool) &&
    (tool === 'typescript' ? change.before === undefined : change.added.size > 0);
  return edits.some(isHeir);
}

/** The tools whose settings move to a new file, or all of them if only settings have errors. */
function listMigrating(before: readonly Setting[], after: readonly Setting[], diff: Diff): Set<Tool> {
  const { errors = [] } = diff.scene;
  const files = new Set([...before, ...after].map(({ path }) => path));
  const isOfSettings =
    errors.length > 0 &&
    errors.every(
      ({ path, isStatic, message }) => isStatic && (path ? files.has(path) : OF_LOADING.test(message)),
    );
  if (isOfSettings)
    return new Set([...before, ...after].map(({ tool }) => tool).filter((tool) => tool !== 'tasks'));
  const withNewFile = new Set(after.filter(({ path }) => diff.newFiles.has(path)).map(({ tool }) => tool));
  const losing = before.filter(({ path }) => diff.lines.get(path)?.removed.size).map(({ tool }) => tool);
  return new Set(losing.filter((tool) => withNewFile.has(tool)));
}

/** All but a linter's rules, key by key. */
function compareOthers(
  before: Setting[],
  after: Setting[],
  diff: Diff,
): (Loosening & { setting: Setting })[] {
  const pools = groupBy(
    [...before, ...after].filter((setting) => !isOfLinting(setting)),
    getPool,
  );
  const isOld = new Set(before);
  return [...pools.values()]
    .flatMap((pool) => compareKeys(pool, isOld))
    .flatMap((change) => {
      const found = findLoosening(change, diff);
      return found ? { ...found, setting: change.setting } : [];
    });
}

/** Outside a repair, a whole file comes or goes with its project, or takes over from the files beside it. */
function leaveOutWholeProjects(edits: readonly SettingsEdit[]): SettingsEdit[] {
  const isWhole = ({ change }: SettingsEdit) => change.before === undefined || change.after === undefined;
  const moving = new Set(
    edits.filter(isWhole).map(({ tool, change }) => getPool({ tool, path: change.path })),
  );
  const stays = (setting: Setting) => setting.tool === 'tasks' || !moving.has(getPool(setting));
  return edits
    .filter((edit) => !isWhole(edit))
    .map((edit) => ({ ...edit, before: edit.before?.filter(stays), after: edit.after?.filter(stays) }));
}

/** The files of one tool in one folder count as one. */
function getPool({ tool, path }: Pick<Setting, 'tool' | 'path'>): string {
  return tool === 'typescript' || tool === 'ci' ? path : `${tool} ${posix.dirname(path)}`;
}

/** Mending a file that could not be read is no change of its settings. */
function isUnclear({ change, before, after }: SettingsEdit, diff: Diff): boolean {
  // A broken package.json stops every check. mypy takes a broken pyproject.toml for one with no settings.
  const stopsChecks = isManifest(change.path) && !change.path.endsWith('.toml');
  if ((before && after) || stopsChecks || !diff.isRepair) return false;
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
