// Whether code that differs bears on a declaration: a helper that it calls, or a place that a field's value flows to.
// Code is connected by its words, so this errs towards finding too much.
import { posix } from 'node:path';
import { isTestFile } from '#guard';
import { familyOf, importsOf, parse, type Source, type SyntaxNode } from '#syntax';
import { type Declaration, findTopOwner, listDeclarations, readStatement } from '../api/declarations';
import { isClass, listMembers } from '../api/members';
import { listWords } from '../code/words';
import type { Match } from '../compare/match';
import { readSide, type Workspace } from '../model/workspace';
import type { Differences } from './differences';
import { matchLibrary } from './library';

const DATA = /(?<!\b(package|project|tsconfig[^/]*))\.json$/;

/** A function, a constant, a member of a class or a statement, as the base has it. */
interface Unit {
  path: string;
  /** The names by which other code reaches it. */
  names: string[];
  isMember: boolean;
  /** The names that it uses from its own file, from other files, and as members. */
  words: Record<'local' | 'imported' | 'members', Set<string>>;
  differs(): boolean;
}

export class Reach {
  private readonly unitsByPath = new Map<string, Unit[]>();
  private readonly texts = new Map<string, string>();

  constructor(
    private readonly match: Match,
    private readonly differences: Differences,
    private readonly workspace: Workspace,
  ) {}

  reachesDifference(declaration: Declaration): boolean {
    const isOfLibrary = matchLibrary(declaration.source.path, this.workspace);
    const changedPaths = [...this.match.files.before.keys()].filter(isSource);
    const hasChangedData = [...this.workspace.changed.keys()].some(
      (path) => DATA.test(path) && isOfLibrary(path),
    );
    const differing =
      hasChangedData ||
      changedPaths.filter(isOfLibrary).some((path) => this.listUnits(path).some((unit) => unit.differs()));
    const libraryPaths = differing
      ? [...new Set([...changedPaths, ...this.workspace.paths])].filter(
          (path) => isOfLibrary(path) && isSource(path),
        )
      : [declaration.source.path];
    const foreignPaths = changedPaths.filter(
      (path) => !isOfLibrary(path) && this.workspace.mayUse(declaration.source.path, path),
    );
    const paths = [...libraryPaths, ...foreignPaths];

    const start = { ...describeUnit(declaration.nodes, declaration.source), ...nameUnit(declaration) };
    const whole = this.listUnits(declaration.source.path).find(
      ({ names }) => !declaration.owner && names[0] === declaration.name,
    );
    const reached = new Set<Unit>([whole ?? { ...start, differs: () => false }]);
    if (declaration.kind === 'field' && differing) this.addUsers(reached, libraryPaths);
    for (const unit of reached) {
      if (unit.differs()) return true;
      const words = [...unit.words.imported, ...unit.words.members];
      for (const path of paths.filter(
        (candidate) => candidate === unit.path || this.hasAny(candidate, words),
      ))
        for (const used of this.listUnits(path))
          if (uses(unit, used) && (isOfLibrary(path) || !used.isMember)) reached.add(used);
    }
    return false;
  }

  private addUsers(reached: Set<Unit>, paths: string[]): void {
    for (const unit of reached)
      for (const path of paths.filter((candidate) => this.hasAny(candidate, unit.names)))
        for (const user of this.listUnits(path))
          if (uses(user, unit) || mentionsKey(user, unit, reached)) reached.add(user);
  }

  private hasAny(path: string, words: readonly string[]): boolean {
    const text = this.texts.get(path) ?? readSide(path, 'before', this.workspace) ?? '';
    this.texts.set(path, text);
    return words.some((word) => text.includes(word));
  }

  private listUnits(path: string): Unit[] {
    const units = this.unitsByPath.get(path) ?? this.readUnits(path);
    this.unitsByPath.set(path, units);
    return units;
  }

  private readUnits(path: string): Unit[] {
    const changed = this.match.files.before.get(path);
    const source = changed?.source ?? parse(path, readSide(path, 'before', this.workspace) ?? '');
    if (!source) return [];
    const values = (changed?.declarations ?? listDeclarations(source)).filter(({ kind }) => kind !== 'type');
    const declarations = values.flatMap((value) => (isClass(value) ? listMembers(value) : value));
    const statements = source.root.named.filter(
      (node) => !/^(import|export)_statement$/.test(node.kind) && readStatement(node).length === 0,
    );
    const changedData = importsOf(source)
      .filter(
        ({ from }) => from.endsWith('.json') && this.workspace.changed.has(posix.join(path, '..', from)),
      )
      .flatMap(({ bindings }) => bindings.map(({ local }) => local));
    return [
      ...declarations.map((declaration) => {
        const unit = { ...describeUnit(declaration.nodes, source), ...nameUnit(declaration) };
        const readsChangedData = changedData.some((name) => unit.words.local.has(name));
        return {
          ...unit,
          differs: () => readsChangedData || (changed !== undefined && this.differences.differs(declaration)),
        };
      }),
      ...statements.map((statement) => ({
        ...describeUnit([statement], source),
        // It may set up whatever it begins with.
        names: listWords(statement.text).slice(0, 1),
        isMember: false,
        differs: () => changed !== undefined && this.differences.differsStatement(statement),
      })),
    ];
  }
}

function isSource(path: string): boolean {
  return familyOf(path) === 'javascript' && !isTestFile({ path });
}

function describeUnit(nodes: readonly SyntaxNode[], source: Source): Pick<Unit, 'path' | 'words'> {
  const code = nodes.map(({ text }) => text).join('\n');
  const local = new Set(listWords(code));
  const members = new Set(Array.from(code.matchAll(/\.\s*#?([\w$]+)/g), ([, name]) => String(name)));
  const bindings = importsOf(source).flatMap((found) =>
    found.bindings.filter((binding) => local.has(binding.local)),
  );
  const imported = bindings.flatMap((binding) =>
    binding.imported === '*' ? [...members] : binding.imported,
  );
  const handedOn = nodes.flatMap(({ kind, named }) =>
    kind === 'export_specifier' ? (named[0]?.text ?? []) : [],
  );
  return { path: source.path, words: { local, imported: new Set([...imported, ...handedOn]), members } };
}

/** Code that reads a field of `this` also depends on the code that assigns it. */
function nameUnit(declaration: Declaration): Pick<Unit, 'names' | 'isMember'> {
  const { name, owner, exportedAs, nodes } = declaration;
  if (!owner) return { names: [name, ...exportedAs], isMember: false };
  const assignments = nodes.flatMap(({ text }) => [...text.matchAll(/this\.#?([\w$]+)\s*\S{0,2}=(?!=)/g)]);
  const names = [name.replace(/^#/, ''), ...assignments.map(([, field]) => String(field))];
  return {
    names: name === 'constructor' ? [...names, findTopOwner(owner).name] : names,
    isMember: true,
  };
}

function uses(user: Unit, used: Unit): boolean {
  const { local, imported, members } = user.words;
  const isByName = (name: string) => imported.has(name) || (user.path === used.path && local.has(name));
  return used.names.some((name) => isByName(name) || (used.isMember && members.has(name)));
}

/** The field itself may also be a key of an object or a pattern. */
function mentionsKey(user: Unit, used: Unit, [field]: Set<Unit>): boolean {
  return used === field && used.names.some((name) => user.words.local.has(name));
}
