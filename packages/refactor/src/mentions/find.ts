// Finds what comments and documents say of some changes.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Span } from '#syntax';
import type { LeftPlace } from '../callers/use';
import { matchWord } from '../code/words';
import type { Refactoring } from '../model/change';
import type { Workspace } from '../model/workspace';
import { classifyDocument } from './documents';
import { mendExample } from './examples';
import type { FindRoute, Mention } from './mention';
import { isClear, isWorthListing, listOccurrences } from './names';
import { MARKDOWN, type Page, readPage } from './page';
import { findPaths, readStem } from './paths';
import { Subject } from './subject';
import { findTie } from './tie';

export class MentionFinder {
  private readonly subjects: Subject[];
  private readonly moves: Refactoring[];
  private readonly anchors = new Map<string, boolean>();

  /** The workspace must be read as it is with the edits to its code. */
  constructor(
    changes: readonly Refactoring[],
    private readonly workspace: Workspace,
    private readonly findRoute: FindRoute = () => undefined,
  ) {
    this.moves = changes.filter(({ type }) => type === 'file');
    this.subjects = changes
      .filter(({ type, before }) => (type === 'export' || type === 'member') && before.name !== 'default')
      .map((change) => new Subject(change, workspace));
  }

  listPaths(): string[] {
    return this.workspace.search(this.listWords());
  }

  /** In the order of the text. No two that have a new text overlap. */
  find(path: string, text: string): Mention[] {
    const { workspace, findRoute } = this;
    const subjects = this.subjects.filter(({ name }) => matchWord(name).test(text));
    const moves = this.moves.filter(({ before }) => text.includes(readStem(before.path)));
    if (subjects.length + moves.length === 0) return [];
    const owners = subjects.flatMap(({ change }) => change.before.owner ?? []);
    const words = [...this.listWords(), ...owners, 'import', 'require'];
    const page = readPage(path, text, (example) => words.some((word) => example.includes(word)));
    const found = page
      ? [
          ...moves.flatMap((move) => findPaths(page, move, findRoute, workspace)),
          ...this.findNames(page, subjects),
        ]
      : [];
    const mended: Mention[] = [];
    for (const mention of found)
      if (mention.text !== undefined && !mended.some((earlier) => overlap(earlier, mention)))
        mended.push(mention);
    const left = [...found, ...subjects.flatMap((subject) => findInData(text, page, subject))].filter(
      (mention) => mention.text === undefined && !mended.some((edit) => overlap(edit, mention)),
    );
    return [...mended, ...left].sort((first, second) => first.start - second.start);
  }

  private findNames(page: Page, subjects: readonly Subject[]): Mention[] {
    const { workspace, findRoute } = this;
    const occurrences = new Map(subjects.map((subject) => [subject, listOccurrences(page, subject)]));
    const inExamples = page.examples.flatMap((example) => {
      const present = subjects.filter((subject) =>
        occurrences.get(subject)?.some((found) => overlap(example, found) && !found.looksBack),
      );
      return present.length > 0
        ? mendExample(example, page, { subjects: present, findRoute, workspace })
        : [];
    });
    const elsewhere = [...occurrences].flatMap(([subject, ofSubject]) => {
      const { change } = subject;
      const tie = ofSubject.length > 0 ? findTie(page, subject) : undefined;
      return ofSubject.flatMap((occurrence): Mention[] => {
        const { start, end, isInHeading } = occurrence;
        const isMended =
          subject.isRenamed &&
          isClear(occurrence, subject, tie, page) &&
          !(isInHeading && this.isLinkedTo(subject));
        if (isMended) return [{ change, start, end, text: change.after.name }];
        return isWorthListing(occurrence, subject, tie) ? [{ change, start, end }] : [];
      });
    });
    return [...inExamples, ...elsewhere];
  }

  /** A heading's anchor changes with its words. */
  private isLinkedTo({ name }: Subject): boolean {
    const { workspace, anchors } = this;
    const word = name.toLowerCase().replaceAll('$', '');
    const hasLink = (path: string) =>
      MARKDOWN.test(path) && new RegExp(`#[\\w-]*${word}`).test(workspace.read(path) ?? '');
    anchors.set(name, anchors.get(name) ?? workspace.search([word]).some(hasLink));
    return anchors.get(name) === true;
  }

  private listWords(): string[] {
    return [
      ...this.subjects.map(({ name }) => name),
      ...this.moves.map(({ before }) => readStem(before.path)),
    ];
  }
}

/** The places that still have an old name, and for each change the generated files that do. */
export async function listMentions(
  changes: readonly Refactoring[],
  workspace: Workspace,
): Promise<{ left: LeftPlace[]; generated: Omit<LeftPlace, 'line'>[] }> {
  const finder = new MentionFinder(changes, workspace);
  const found: Awaited<ReturnType<typeof listMentions>> = { left: [], generated: [] };
  for (const path of finder.listPaths()) {
    const kind = classifyDocument(path, workspace);
    const text = kind === 'record' ? '' : (workspace.read(path) ?? '');
    const mentions = finder.find(path, text);
    if (kind)
      found.generated.push(
        ...[...new Set(mentions.map(({ change }) => change))].map((change) => ({ change, path })),
      );
    else
      found.left.push(
        ...mentions.map(({ change, start }) => ({
          change,
          path,
          line: text.slice(0, start).split('\n').length,
        })),
      );
    await nextTurn();
  }
  return found;
}

/** A string, such as a test's title, or a file that is neither code nor Markdown. It may be data, so it gets no edit. */
function findInData(text: string, page: Page | undefined, subject: Subject): Mention[] {
  const { change, name, isDistinctive, isRenamed } = subject;
  if (!isRenamed || !isDistinctive || (page && !page.code) || !subject.isUnique) return [];
  const isInString = (offset: number) =>
    page?.code?.leafAt(offset).kind === 'string_fragment' && page.prose[offset] !== name[0];
  return [...text.matchAll(matchWord(name, 'g'))]
    .filter(({ index }) => !page || (isInString(index) && !/[/.]/.test(text.charAt(index - 1))))
    .map(({ index }) => ({ change, start: index, end: index + name.length }));
}

function overlap(first: Span, second: Span): boolean {
  return first.start < second.end && second.start < first.end;
}
