// A changed symbol, with what tells a mention of it from one of a namesake.
import { posix } from 'node:path';
import { isWithin } from '#disk';
import { codeFamilyOf, exportsOf, findWords, importsOf, listVariables, parseCode } from '#syntax';
import { matchWord, splitName } from '../code/words';
import type { Refactoring } from '../model/change';
import { findProjectFolder, type Workspace } from '../model/workspace';
import { readJson } from '../modules/json';
import { findFile, isRelative, listNamedWays } from '../modules/specifiers';
import type { Page } from './page';

/** Whether a page is known to be about this symbol, about a namesake, or about both. */
export type Tie = 'ours' | 'foreign' | 'both' | undefined;

/** The workspace must be read as it is with the edits to its code. */
export class Subject {
  readonly name: string;
  /** A name of several words is no word of the language. */
  readonly isDistinctive: boolean;
  private readonly home: string;
  private namesakes?: { anywhere: boolean; atHome: boolean };
  private ownSpecifiers?: string[];

  constructor(
    readonly change: Refactoring,
    private readonly workspace: Workspace,
  ) {
    this.name = change.before.name;
    this.isDistinctive = splitName(this.name).filter((word) => !/^\d/.test(word)).length > 1;
    this.home = findProjectFolder(change.before.path, workspace);
  }

  get isRenamed(): boolean {
    const { after } = this.change;
    return this.name !== after.name && after.name !== 'default';
  }

  /** No code has the old name any more. */
  get isUnique(): boolean {
    return !this.findNamesakes().anywhere;
  }

  /** Whether an example that imports the old name by this specifier means this symbol. A relative one may not say. */
  isImportedBy(specifier: string, holder: string): boolean | undefined {
    const { change, workspace, home } = this;
    if (this.isRenamed && this.findNamesakes().atHome) return false;
    if (isRelative(specifier)) {
      const target = findFile(holder, specifier, workspace);
      return target === undefined ? undefined : findProjectFolder(target, workspace) === home;
    }
    this.ownSpecifiers ??= [
      ...listNamedWays(change.before.path, change.before.path, workspace).map((way) => way.specifier),
      ...[readJson(workspace.read(posix.join(home, 'package.json'))).name].filter(
        (name) => typeof name === 'string',
      ),
    ];
    if (this.ownSpecifiers.some((known) => isWithin(known, specifier))) return true;
    // Another package of the workspace may hand on all that this one exports.
    const manifests =
      this.isRenamed && this.isUnique
        ? [...workspace.paths].filter((path) => /(^|\/)package\.json$/.test(path))
        : [];
    return manifests.some((path) => isWithin(String(readJson(workspace.read(path)).name), specifier));
  }

  findTie({ path, code, examples, prose }: Page): Tie {
    const { type, before, after } = this.change;
    if (type === 'member')
      return path === after.path || matchWord(String(before.owner)).test(code?.text ?? prose)
        ? 'ours'
        : undefined;
    if (code && this.isRenamed && listVariables(code, this.name).length > 0) return 'foreign';
    const imports = examples
      .flatMap(({ source }) => (source ? importsOf(source) : []))
      .filter(({ bindings }) =>
        bindings.some(({ imported }) => imported === this.name || imported === after.name),
      )
      .map(({ from }) => this.isImportedBy(from, path));
    const isUsed =
      code !== undefined &&
      importsOf(code).some(
        ({ from, bindings }) =>
          bindings.some(({ imported }) => imported === after.name) && this.isImportedBy(from, path),
      );
    const isOurs = imports.includes(true) || isUsed || path === after.path;
    if (imports.includes(false)) return isOurs ? 'both' : 'foreign';
    return isOurs ? 'ours' : undefined;
  }

  private findNamesakes(): { anywhere: boolean; atHome: boolean } {
    if (this.namesakes) return this.namesakes;
    const { name, change, workspace, home } = this;
    const found = { anywhere: false, atHome: false };
    for (const path of workspace.search([name]).filter((file) => codeFamilyOf(file) === 'javascript')) {
      const isAtHome = findProjectFolder(path, workspace) === home;
      const text =
        (found.anywhere && !isAtHome) || workspace.isGenerated(path) ? '' : (workspace.read(path) ?? '');
      const source = matchWord(name).test(text) ? parseCode(path, text) : undefined;
      if (!source) continue;
      const isNamesake = (kind: string) =>
        change.type === 'member' ? kind !== 'string_fragment' : /^(type_)?identifier$/.test(kind);
      found.anywhere ||= findWords(source, name).some(({ kind }) => isNamesake(kind));
      found.atHome ||= isAtHome && !change.isDeprecation && exportsOf(source).includes(name);
    }
    return (this.namesakes = found);
  }
}
