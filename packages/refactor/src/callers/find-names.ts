// The names that stood for a changed symbol at the base. The compiler is asked in the old program.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { groupBy } from '#disk';
import { codeFamilyOf, parseCode, type Source, type SyntaxNode } from '#syntax';
import type { Meaning, Place } from '#types';
import type { Declared, Refactoring } from '../change';
import type { Workspace } from '../workspace';
import { followNodes } from './follow-lines';
import { listCandidates, type Search } from './searches';
import type { View } from './view';

export interface CallerFile {
  source: Source;
  /** The same object, if the branch has not changed the file. */
  base?: Source;
}

export interface FoundName {
  change: Refactoring;
  file: CallerFile;
  /** A name on a line that the branch has changed is on one side only. */
  atBase?: SyntaxNode;
  node?: SyntaxNode;
  /** No type says what it is, or the types say that it is also something else. */
  isUntyped: boolean;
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
      const file = this.readFile(path);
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
    return [
      ...(await this.ask(old, 'atBase', () => view.layBack())),
      ...(await this.ask(askable, 'node', () => view.layBack(isCaller))),
    ];
  }

  readFile(path: string): CallerFile | undefined {
    if (!this.files.has(path)) this.files.set(path, this.parseFile(path));
    return this.files.get(path);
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
    getTexts: () => Map<string, string | null>,
  ): Promise<FoundName[]> {
    if (candidates.length === 0) return [];
    const byPath = groupBy(candidates, (candidate) => String(candidate[side]?.source.path));
    const questions = [...byPath].map(([path, ofFile]) => ({
      path,
      names: ofFile.map((candidate) => ({ offset: Number(candidate[side]?.start), isKey: candidate.isKey })),
    }));
    const answers = await this.view.resolve(questions, getTexts());
    return [...byPath].flatMap(([path, ofFile]) =>
      ofFile.flatMap((candidate, index) => {
        const { file, atBase, node } = candidate;
        const asked = { path, start: candidate[side]?.start, isInObject: isKeyOfObject(candidate[side]) };
        const verdict = judgeMeaning(answers.get(path)?.[index], candidate, asked);
        return verdict ? { ...verdict, file, atBase, node } : [];
      }),
    );
  }
}

function isKeyOf(node: SyntaxNode, { change }: Search): boolean {
  return change.type === 'member' || node.kind.endsWith('_pattern') || node.parent?.kind === 'pair_pattern';
}

function isKeyOfObject(node: SyntaxNode | undefined): boolean {
  const key = node?.kind === 'string_fragment' ? node.parent : node;
  return key?.parent?.kind === 'object' || (key?.parent?.kind === 'pair' && key.parent.field('key') === key);
}

export function isDeclaredAt({ path, starts }: Declared, place: Place): boolean {
  return (
    place.path === path && (place.start === undefined ? starts.length === 0 : starts.includes(place.start))
  );
}

function judgeMeaning(
  meaning: Meaning | undefined,
  { searches }: Candidate,
  asked: Place & { isInObject: boolean },
): Pick<FoundName, 'change' | 'isUntyped'> | undefined {
  const changes = searches.map(({ change }) => change);
  const findChange = (place: Place) => changes.find(({ before }) => isDeclaredAt(before, place));
  const { steps = [], roots = [] } = meaning ?? {};
  const ofRoots = roots.map(findChange);
  const found = ofRoots.flatMap((change) => change ?? []);
  const change = found.find(({ doubt }) => doubt) ?? found[0] ?? steps.map(findChange).find(Boolean);
  if (change)
    return {
      change,
      isUntyped: change.type === 'member' && ofRoots.some((root) => root?.title !== change.title),
    };

  // A key that no type expects declares itself, and so does its quote.
  const isItself = ({ path, start = 0 }: Place) =>
    path === asked.path && Number(asked.start) - start <= 1 && Number(asked.start) >= start;
  const isUnknown = roots.length === 0 || (asked.isInObject && roots.every(isItself));
  return isUnknown && changes[0] ? { change: changes[0], isUntyped: true } : undefined;
}
