// Which drafts an edit corrects. The same edit may mend other errors in their files, and may lay those files out anew.
import type { ErrorSite } from '#checks';
import type { Change } from '#core';
import { groupBy } from '#disk';
import { toMeaning } from '#rules';
import {
  diffTrees,
  importsOf,
  isFunction,
  type NodeChange,
  parseCode,
  type Source,
  type Span,
  type SyntaxNode,
} from '#syntax';
import { groupRuleSites } from '../rules/sites';
import type { Repair } from '../state/proposal';
import { getLatest, listOpenErrors } from '../state/queries';
import type { Draft } from '../state/state';
import type { RepairStep } from '../state/step';
import { type Located, locateDrafts } from './draft';

export interface Corrections {
  /** Their own code is changed. */
  rewritten: Draft[];
  /** Those, and the drafts around which more was needed. */
  faulted: Draft[];
  /** The drafted files that the edit changes, if only in their layout. */
  paths: string[];
}

export function findCorrections(changes: readonly Change[], { state, step }: Repair): Corrections {
  const draftsByPath = groupBy(getLatest(state).unread, ({ path }) => path);
  const errorsByPath = groupRuleSites(draftsByPath.size > 0 ? listOpenErrors(state) : [], step);
  const byFile = changes.flatMap((change) => {
    const drafts = draftsByPath.get(change.path);
    return drafts ? compareFile(change, drafts, errorsByPath.get(change.path) ?? [], step) : [];
  });
  return {
    rewritten: byFile.flatMap(({ rewritten }) => rewritten),
    faulted: byFile.flatMap(({ faulted }) => faulted),
    paths: byFile.flatMap(({ paths }) => paths),
  };
}

function compareFile(
  change: Change,
  drafts: Draft[],
  errors: readonly ErrorSite[],
  { tree }: RepairStep,
): Corrections {
  const paths = [change.path];
  const [old, edited] = [change.before, change.after].map((entry) =>
    parseCode(change.path, tree.text(entry) ?? ''),
  );
  if (!old || !edited) return { rewritten: drafts, faulted: drafts, paths };
  const changes = diffTrees(old.root, edited.root).changes.filter(changesMeaning);
  const errorOffsets = errors.flatMap(({ line = 1, column }) => old.offsetAt(line, column) ?? []);
  const holdsError = (span: Span) => errorOffsets.some((offset) => span.start <= offset && offset < span.end);
  const located = locateDrafts(drafts, () => change.before, tree).map((place) => ({
    ...place,
    span: toSpan(place, old),
  }));

  const isRewritten = ({ draft, span }: (typeof located)[number]) =>
    changes.some(({ old: node, edited: nodes }) => {
      if (!overlaps(node, span)) return false;
      const written = draft.written.map(toMeaning).filter((code) => toMeaning(node.text).includes(code));
      const meaning = toMeaning(nodes.map(({ text }) => text).join(''));
      if (!written.every((code) => meaning.includes(code))) return true;
      // Another error's fix may need the same import, the same line, or the code around the draft.
      if (draft.isFurther) return errors.length === 0;
      return written.length > 0 ? !holdsError(node) : !holdsError(span) && !holdsError(node);
    });
  const rewritten = located.filter(isRewritten);

  const imports = importsOf(old).map(({ node }) => node);
  const further = changes.filter(({ old: node }) => !located.some(({ span }) => overlaps(node, span)));
  const units = further.map(({ old: node }) => findUnit(node)).filter((unit) => !holdsError(unit));
  const isUnexplained = errors.length === 0 && rewritten.length === 0 && further.length > 0;
  const neededMore = located.filter(
    ({ span }) => isUnexplained || units.some((unit) => overlaps(unit, span) && !imports.includes(unit)),
  );
  const toDrafts = (places: Located[]) => places.map(({ draft }) => draft);
  return { rewritten: toDrafts(rewritten), faulted: toDrafts([...rewritten, ...neededMore]), paths };
}

/** Brackets count only where they group the code differently. */
function changesMeaning({ old, edited }: NodeChange): boolean {
  const isSameText = toMeaning(old.text) === toMeaning(edited.map(({ text }) => text).join(''));
  return !isSameText || printGrouping(old) !== edited.map(printGrouping).join('');
}

function printGrouping({ kind, named }: SyntaxNode): string {
  const inner = named.map(printGrouping).join('');
  return /_(expression|operator)$/.test(kind) && !kind.startsWith('parenthesized')
    ? `${kind}(${inner})`
    : inner;
}

/** The outermost function around a node, or else its statement at the top. */
function findUnit(node: SyntaxNode): SyntaxNode {
  const around = [node, ...node.ancestors];
  return around.findLast(isFunction) ?? around.at(-2) ?? node;
}

function toSpan({ start, end }: Located, source: Source): Span {
  const { length } = source.text;
  return {
    start: source.offsetAt(start + 1) ?? length,
    end: source.offsetAt(Math.max(end, start + 1) + 1) ?? length,
  };
}

function overlaps(left: Span, right: Span): boolean {
  return left.start < right.end && right.start < left.end;
}
