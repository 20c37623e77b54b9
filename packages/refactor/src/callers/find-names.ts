// The names that stood for a changed symbol at the base. The compiler is asked in the old program.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { groupBy } from '#disk';
import { codeFamilyOf, parseCode, type Source, type SyntaxNode } from '#syntax';
import type { Refactoring } from '../model/change';
import type { Workspace } from '../model/workspace';
import { followNodes } from './follow-nodes';
import type { Finding } from './meanings';
import { askCompiler, type Texts } from './questions';
import { isMocked, isTakenFromModule, listCandidates, type Search } from './searches';
import type { View } from './view';

export interface CallerFile {
  source: Source;
  /** The same object, if the branch has not changed the file. */
  base?: Source;
}

export interface FoundName extends Finding {
  file: CallerFile;
  /** A name on a line that the branch has changed is on one side only. */
  atBase?: SyntaxNode;
  node?: SyntaxNode;
}

interface Candidate {
  file: CallerFile;
  searches: Search[];
  isKey: boolean;
  atBase?: SyntaxNode;
  node?: SyntaxNode;
}

export class NameFinder {
  private readonly files = new Map<string, CallerFile | undefined>();

  constructor(
    private readonly changes: readonly Refactoring[],
    private readonly view: View,
    private readonly workspace: Workspace,
  ) {}

  async find(searches: Search[]): Promise<FoundName[]> {
    const { workspace, view } = this;
    const texts = [...new Set(searches.flatMap((search) => search.texts))];
    // A call that the branch has given the new name may still have its arguments in the old order.
    const edited = [...workspace.changed.values()].filter(
      ({ before, installed }) =>
        !installed && searches.some(({ change, name }) => change.call && before?.includes(name)),
    );
    const candidates: Candidate[] = [];
    for (const path of new Set([
      ...workspace.search(texts),
      ...edited.map((file) => this.followMove(file.path)),
    ])) {
      const file = this.mayMatter(path) ? this.readFile(path) : undefined;
      if (file) candidates.push(...this.listCandidates(file, searches));
      await nextTurn();
    }

    // What the branch has written is asked about with only the libraries laid back.
    const written = candidates.filter(({ atBase }) => !atBase);
    const declares = ({ file, searches: found }: Candidate) =>
      found.some(({ change }) => change.before.path === file.source.path);
    const askable = written.filter((candidate) => !declares(candidate));
    const kept = new Set(askable.map(({ file }) => file.source.path));
    const isCaller = (path: string) => kept.has(path) || !this.isOfLibrary(path);
    const old = candidates.filter(({ atBase }) => atBase);
    const ofBase = await this.ask(old, 'atBase', () => view.layBack());
    const ofBranch = await this.ask(askable, 'node', () => view.layBack(isCaller));
    return [...ofBase, ...(await this.dropUpdated(ofBranch))];
  }

  readFile(path: string): CallerFile | undefined {
    if (!this.files.has(path)) this.files.set(path, this.parseFile(path));
    return this.files.get(path);
  }

  /** An import that led nowhere at the base may be one that the branch has updated, to an entry that is new. */
  private async dropUpdated(names: FoundName[]): Promise<FoundName[]> {
    const imports = names.flatMap((name) =>
      name.node && name.isUntyped && !name.change.call && isTakenFromModule(name.node)
        ? { name, node: name.node }
        : [],
    );
    if (imports.length === 0) return names;
    const byPath = groupBy(imports, ({ node }) => node.source.path);
    const questions = [...byPath].map(([path, ofFile]) => ({
      path,
      names: ofFile.map(({ node }) => ({ offset: node.start })),
    }));
    const scope = this.view.chooseScope(imports.map(({ name }) => name.change));
    const answers = await this.view.resolve(questions, this.view.layOver(), scope);
    const updated = [...byPath].flatMap(([path, ofFile]) =>
      ofFile.filter((_, index) => answers.get(path)?.[index]?.roots.length),
    );
    return names.filter((found) => !updated.some(({ name }) => name === found));
  }

  /** A file that may not be edited can still give a function another name. */
  private mayMatter(path: string): boolean {
    const { workspace, changes } = this;
    if (workspace.mayWrite(path)) return true;
    return changes.some(({ call }) => call) && /\bexport\s*(\{|default\b)/.test(workspace.read(path) ?? '');
  }

  private parseFile(path: string): CallerFile | undefined {
    const { workspace, changes } = this;
    const text = codeFamilyOf(path) === 'javascript' ? workspace.read(path) : undefined;
    const source = text === undefined ? undefined : parseCode(path, text);
    if (!source || !workspace.changed.has(path)) return source && { source, base: source };
    const oldPath =
      changes.find(({ type, after }) => type === 'file' && after.path === path)?.before.path ?? path;
    const before = workspace.changed.get(oldPath)?.before;
    return { source, base: before === undefined ? undefined : parseCode(oldPath, before) };
  }

  private followMove(path: string): string {
    return (
      this.changes.find(({ type, before }) => type === 'file' && before.path === path)?.after.path ?? path
    );
  }

  private isOfLibrary(path: string): boolean {
    const { before, after, installed } = this.workspace.changed.get(path) ?? {};
    const isBarrel = /^\s*export\s[^;]*?\bfrom\s*['"]/m.test(before ?? '');
    const isDeclaring = this.changes.some((change) => change.before.path === path);
    return (
      isDeclaring || isBarrel || after === undefined || installed !== undefined || path.endsWith('.json')
    );
  }

  private listCandidates(file: CallerFile, searches: Search[]): Candidate[] {
    const { source, base } = file;
    const list = (side: Source) =>
      searches.flatMap((search) => {
        const mayUse = this.workspace.mayUse(source.path, search.change.before.path);
        return listCandidates(search, side, mayUse).map((node) => ({ node, search }));
      });
    const toCandidates = (found: ReturnType<typeof list>) =>
      [true, false].flatMap((isKey) => {
        const ofKind = found.filter(({ node, search }) => isKeyOf(node, search) === isKey);
        return [...groupBy(ofKind, ({ node }) => node)].map(([node, same]) => ({
          file,
          node,
          isKey,
          searches: same.map(({ search }) => search),
        }));
      });

    const olds = base ? toCandidates(list(base)) : [];
    if (base === source) return olds.map((candidate) => ({ ...candidate, atBase: candidate.node }));
    const follow = followNodes(base, source);
    const followed = olds.map((candidate) => ({
      ...candidate,
      atBase: candidate.node,
      node: follow(candidate.node),
    }));
    const known = new Set(followed.map(({ node }) => node));
    return [
      ...followed.filter(({ node, searches: found }) => node ?? found.some(({ change }) => change.call)),
      ...toCandidates(list(source)).filter(({ node }) => !known.has(node)),
    ];
  }

  private async ask(
    candidates: Candidate[],
    side: 'atBase' | 'node',
    getTexts: () => Texts,
  ): Promise<FoundName[]> {
    const asked = candidates.flatMap((candidate) =>
      candidate[side] ? { ...candidate, name: candidate[side] } : [],
    );
    if (asked.length === 0) return [];
    return [...(await askCompiler(asked, getTexts(), this.view))].flatMap(
      ([{ file, atBase, node }, finding]) => (finding ? { ...finding, file, atBase, node } : []),
    );
  }
}

function isKeyOf(node: SyntaxNode, { change }: Search): boolean {
  return (
    change.type === 'member' ||
    isMocked(node) ||
    node.kind.endsWith('_pattern') ||
    node.parent?.kind === 'pair_pattern'
  );
}
