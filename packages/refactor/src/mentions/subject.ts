// A changed symbol, with what tells a mention of it from one of a namesake.
import { posix } from 'node:path';
import { isWithin } from '#disk';
import { codeFamilyOf, exportsOf, findBinding, findWords, importsOf, parseCode, type Source } from '#syntax';
import { matchWord, splitName } from '../code/words';
import type { Refactoring } from '../model/change';
import { findProjectFolder, type Workspace } from '../model/workspace';
import { readJson } from '../modules/json';
import { findFile, isRelative, listNamedWays } from '../modules/specifiers';
import { OTHER_LANGUAGE, type Page } from './page';

/** The workspace must be read as it is with the edits to its code. */
export class Subject {
  readonly name: string;
  /** A name of several words is no word of the language. */
  readonly isDistinctive: boolean;
  private readonly home: string;
  private namesakes?: { anywhere: boolean; atHome: boolean };
  private ownSpecifiers?: string[];
  private otherOwners?: string[];
  private packageNames?: string[];
  private files?: string[];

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

  get isInOtherLanguage(): boolean {
    const hasName = (path: string) => matchWord(this.name).test(this.workspace.read(path) ?? '');
    return this.listFiles().some((path) => OTHER_LANGUAGE.test(path) && hasName(path));
  }

  /** Of a member: no file declares or imports something else under its owner's name. */
  get hasUniqueOwner(): boolean {
    return this.listOtherOwners().length === 0;
  }

  /** The page lies in the library's project, or has the library's name in quotes. */
  isNear({ path, text }: Page): boolean {
    const isNamed = (specifier: string) =>
      ["'", '"', '`'].some((quote) => text.includes(quote + specifier + quote));
    return this.isAtHome(path) || this.listOwnSpecifiers().some(isNamed);
  }

  /** Whether the old name, or a member's owner, means this symbol if it is imported by this specifier. */
  isImportedBy(specifier: string, holder: string): boolean | undefined {
    const { change, workspace } = this;
    if (change.type !== 'member')
      return this.isRenamed && this.findNamesakes().atHome ? false : this.isLibrary(specifier, holder);
    const hasRival = this.listOtherOwners().some((path) => this.isAtHome(path));
    return hasRival
      ? findFile(holder, specifier, workspace) === change.after.path
      : this.isLibrary(specifier, holder);
  }

  /** A relative specifier that leads nowhere does not say. */
  isLibrary(specifier: string, holder: string): boolean | undefined {
    const { workspace } = this;
    if (isRelative(specifier)) {
      const target = findFile(holder, specifier, workspace);
      return target === undefined ? undefined : this.isAtHome(target);
    }
    if (this.listOwnSpecifiers().some((known) => isWithin(known, specifier))) return true;
    // Another package of the workspace may hand on all that this one exports.
    this.packageNames ??=
      this.isRenamed && this.isUnique
        ? [...workspace.paths]
            .filter((path) => /(^|\/)package\.json$/.test(path))
            .map((path) => String(readJson(workspace.read(path)).name))
        : [];
    return this.packageNames.some((name) => isWithin(name, specifier));
  }

  /** Whether the workspace, or the project of a file, depends on a package of this name. */
  isDependency(name: string, holder: string): boolean {
    const { workspace } = this;
    return ['', findProjectFolder(holder, workspace)].some((folder) => {
      const { dependencies, devDependencies } = readJson(workspace.read(posix.join(folder, 'package.json')));
      return [dependencies, devDependencies].some((names) => Object.hasOwn(Object(names) as object, name));
    });
  }

  private isAtHome(path: string): boolean {
    return findProjectFolder(path, this.workspace) === this.home;
  }

  private listFiles(): string[] {
    return (this.files ??= this.workspace.search([this.name]));
  }

  private listOwnSpecifiers(): string[] {
    const { change, workspace, home } = this;
    return (this.ownSpecifiers ??= [
      ...listNamedWays(change.before.path, change.before.path, workspace).map((way) => way.specifier),
      ...[readJson(workspace.read(posix.join(home, 'package.json'))).name].filter(
        (name) => typeof name === 'string',
      ),
    ]);
  }

  private listOtherOwners(): string[] {
    const { change, workspace } = this;
    const owner = String(change.before.owner);
    const hasOther = (path: string) => {
      const text = workspace.read(path) ?? '';
      const source = matchWord(owner).test(text) ? parseCode(path, text) : undefined;
      if (!source) return false;
      const origin = importsOf(source).find(({ bindings }) => bindings.some(({ local }) => local === owner));
      return origin ? !this.isAtHome(path) && !this.isLibrary(origin.from, path) : declaresOwn(source, owner);
    };
    return (this.otherOwners ??= workspace
      .search([owner])
      .filter((path) => path !== change.after.path && !workspace.isGenerated(path) && hasOther(path)));
  }

  private findNamesakes(): { anywhere: boolean; atHome: boolean } {
    if (this.namesakes) return this.namesakes;
    const { name, change, workspace } = this;
    const found = { anywhere: false, atHome: false };
    for (const path of this.listFiles().filter((file) => codeFamilyOf(file) === 'javascript')) {
      const isAtHome = this.isAtHome(path);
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

/** A name at the top of some code that is not imported under that very name. */
export function declaresOwn(source: Source, name: string): boolean {
  const bindings = importsOf(source).flatMap((found) => found.bindings);
  const isImported = bindings.some(({ local, imported }) => local === name && imported === name);
  return !isImported && findBinding(name, source.root) !== undefined;
}
