// A tsconfig enforces its own options, and those of the files that it extends.
import { posix } from 'node:path';
import type { Diff, Side } from '../edit/change';
import { readSettings, type Setting, type SettingsEdit } from './read';

const DEEPEST = 5;

export function inheritOptions(edit: SettingsEdit, diff: Diff): SettingsEdit {
  if (edit.tool !== 'typescript') return edit;
  const inherit = (side: Side) => resolve(edit[side] ?? [], side, diff, 0);
  const { path } = edit.change;
  const [before, after] = [inherit('before'), inherit('after')];
  // What it inherits on both sides is judged in the file that has it.
  const isInherited = (setting: Setting, settings: Setting[]) =>
    setting.path !== path &&
    !settings.some((rival) => rival.path === path && String(rival.keys) === String(setting.keys));
  const keepsParents = String(listParents(edit.before ?? [])) === String(listParents(edit.after ?? []));
  const claim = (settings: Setting[], others: Setting[]) =>
    settings
      .filter((setting) => !keepsParents || !isInherited(setting, others))
      .map((setting) => ({ ...setting, path }));
  return { ...edit, before: claim(before, after), after: claim(after, before) };
}

/** What it enforces is judged in the files that come to extend it. */
export function isNewBase({ change }: SettingsEdit, edits: readonly SettingsEdit[]): boolean {
  const isChild = ({ tool, after = [] }: SettingsEdit) =>
    tool === 'typescript' && listParents(after).includes(change.path);
  return change.before === undefined && edits.some(isChild);
}

function resolve(settings: Setting[], side: Side, diff: Diff, depth: number): Setting[] {
  const parents = listParents(settings).map((path) => ({
    path,
    text: depth < DEEPEST ? diff.read(path, side) : undefined,
  }));
  if (parents.length === 0 || parents.some(({ text }) => text === undefined)) return settings;
  const inherited = parents.flatMap(({ path, text }) =>
    resolve(readSettings(path, text, 'typescript') ?? [], side, diff, depth + 1),
  );
  const written = settings.filter(({ keys, value }) => keys[0] !== 'extends' || !value.startsWith('.'));
  const isOverridden = (option: Setting) =>
    [...inherited.slice(inherited.indexOf(option) + 1), ...written].some(
      (later) => later.path !== option.path && String(later.keys) === String(option.keys),
    );
  return [
    ...inherited.filter(
      (option) => /[cC]ompilerOptions$|^extends$/.test(String(option.keys[0])) && !isOverridden(option),
    ),
    ...written,
  ];
}

function listParents(settings: readonly Setting[]): string[] {
  return settings
    .filter(({ keys, value }) => keys[0] === 'extends' && value.startsWith('.'))
    .map(({ path, value }) =>
      posix.join(posix.dirname(path), value.endsWith('.json') ? value : `${value}.json`),
    );
}
