// Makes many rewrites in one file, also within one another, and adds the brackets that keep each one's meaning.
import { codeFamilyOf, parseCode } from '../tree/components';
import { isSequence, isStatement } from '../tree/kinds';
import type { Source, SyntaxNode } from '../tree/node';
import { isValue, roleOf } from '../tree/roles';
import type { Piece } from './fill';
import type { Span } from './match';

export interface Rewrite extends Span {
  pieces: Piece[];
  /** What it replaces. Where that is a value or a type, the result must be one too. */
  node?: SyntaxNode;
}

/** What is put in brackets, in the order in which that is tried. */
const BRACKETS = [
  { whole: false, holes: false },
  { whole: true, holes: false },
  { whole: false, holes: true },
  { whole: true, holes: true },
];

interface Placed extends Span {
  /** Where each piece that must stay one node has come to stand. */
  holes: Map<Piece, Span>;
}

/** Gives the new text, and where each rewrite that could be made stands in it. */
export function splice(
  source: Source,
  rewrites: readonly Rewrite[],
): { text: string; placed: Map<Rewrite, Span> } {
  const tries = new Map(rewrites.map((one) => [one, 0]));
  const loose = new Set<Piece>();
  while (tries.size > 0) {
    const { text, placed } = render(source.text, tries, loose);
    const result = parseCode(source.path, text);
    if (!result) break;
    const faulty = [...placed].filter(
      ([rewrite, place]) => !isSound(rewrite, place, result, loose) || joinsLineAbove(rewrite, place, text),
    );
    for (const [rewrite] of faulty) {
      const next = (tries.get(rewrite) as number) + 1;
      if (next < BRACKETS.length) tries.set(rewrite, next);
      else tries.delete(rewrite);
    }
    if (faulty.length > 0) continue;
    const errors = result.countErrors();
    if (errors === 0 || errors <= source.countErrors()) return { text, placed };
    break;
  }
  return { text: source.text, placed: new Map() };
}

function render(old: string, tries: Map<Rewrite, number>, loose: Set<Piece>) {
  const sorted = [...tries.keys()].sort(
    (a, b) => a.start - b.start || Number(b.start === b.end) - Number(a.start === a.end) || b.end - a.end,
  );
  const placed = new Map<Rewrite, Placed>();
  let text = '';

  /** A rewrite that overlaps an earlier one, other than within one of its holes, is left out. */
  function copy({ start, end }: Span, open: Rewrite[]): void {
    let at = start;
    for (const rewrite of sorted) {
      if (rewrite.start < at || rewrite.end > end || open.includes(rewrite)) continue;
      if (
        open.length > 0 &&
        rewrite.start === rewrite.end &&
        (rewrite.start === start || rewrite.end === end)
      )
        continue;
      text += old.slice(at, rewrite.start);
      write(rewrite, [...open, rewrite]);
      at = rewrite.end;
    }
    text += old.slice(at, end);
  }

  function write(rewrite: Rewrite, open: Rewrite[]): void {
    const brackets = BRACKETS[tries.get(rewrite) as number] as (typeof BRACKETS)[number];
    const holes = new Map<Piece, Span>();
    const enclose = (isWanted: boolean, inner: () => void): Span => {
      text += isWanted ? '(' : '';
      const start = text.length;
      inner();
      const end = text.length;
      text += isWanted ? ')' : '';
      return { start, end };
    };
    const span = enclose(brackets.whole && isBracketable(rewrite.node), () => {
      for (const piece of rewrite.pieces) {
        if (typeof piece === 'string') text += piece;
        else
          holes.set(
            piece,
            enclose(brackets.holes && loose.has(piece), () => copy(piece, open)),
          );
      }
    });
    placed.set(rewrite, { ...span, holes });
  }

  copy({ start: 0, end: old.length }, []);
  return { text, placed };
}

function isSound({ node }: Rewrite, place: Placed, result: Source, loose: Set<Piece>): boolean {
  const torn = [...place.holes].filter(
    ([piece, span]) =>
      typeof piece !== 'string' && isBracketable(piece.node) && !standsAlone(nodeAt(result, span)),
  );
  for (const [piece] of torn) loose.add(piece);
  // As the body of an `if` or a loop, one statement must stay one.
  if (node?.parent && isStatement(node) && !isSequence(node.parent) && place.start < place.end) {
    const holder = result.leafAt(place.start).ancestors.find((one) => one.contains(place));
    if (!holder || holder.start !== place.start || (isSequence(holder) && holder.children[0]?.text !== '{'))
      return false;
  }
  if (!isBracketable(node) || place.start === place.end) return torn.length === 0;
  // At the start of a statement, an object reads as a block. A name may gain what is no part of it, such as its type.
  const now = nodeAt(result, place);
  const isName =
    node?.children.length === 0 &&
    !now &&
    !result.leafAt(place.start).ancestors.some(({ kind }) => /^ERROR|_expression$|_operator$/.test(kind));
  return torn.length === 0 && (isName || (!!now && roleOf(now) !== 'block' && standsAlone(now)));
}

/** With no semicolon before it, a statement that starts with a bracket goes on from the line above. */
function joinsLineAbove({ node, start }: Rewrite, place: Span, text: string): boolean {
  const statement = node && [node, ...node.ancestors].find(isStatement);
  const siblings =
    statement?.start === start && statement.parent && isSequence(statement.parent)
      ? statement.parent.named
      : [];
  const above = statement && siblings[siblings.indexOf(statement) - 1];
  if (!above || above.text.endsWith(';') || codeFamilyOf(above.source.path) === 'python') return false;
  const endsInBlock =
    above.text.endsWith('}') &&
    !/^(expression_statement|(lexical|variable)_declaration|export_statement)$/.test(above.kind);
  return (
    !endsInBlock &&
    place.start < place.end &&
    (text[place.start - 1] === '(' || /[([`+/<-]/.test(text.charAt(place.start)))
  );
}

/** The parser accepts `() => { ...a }` as an object, `a === () => b` and `a ?? b || c`. JavaScript does not. */
function standsAlone(node: SyntaxNode | undefined): boolean {
  if (!node?.parent) return !!node;
  const { kind, parent } = node;
  if (kind === 'object') return !/^(arrow_function|expression_statement)$/.test(parent.kind);
  if (kind === 'arrow_function') return !/^(binary|unary|await|as|satisfies)_expression$/.test(parent.kind);
  const operators = [node, parent].map((side) =>
    side.kind === 'binary_expression' ? side.children[1]?.text : '',
  );
  const isMixed =
    operators.includes('??') && operators.some((operator) => operator === '&&' || operator === '||');
  return !isMixed && !(operators[1] === '**' && parent.start === node.start && /^(unary|await)_/.test(kind));
}

function isBracketable(node: SyntaxNode | undefined): boolean {
  return (
    !!node && !node.kind.includes('property_identifier') && (isValue(roleOf(node)) || roleOf(node) === 'type')
  );
}

/** The innermost node that has just this place, outside any syntax error. */
function nodeAt({ root }: Source, span: Span): SyntaxNode | undefined {
  let found: SyntaxNode | undefined;
  for (
    let node: SyntaxNode | undefined = root;
    node;
    node = node.children.find((child) => child.contains(span))
  ) {
    if (node.kind === 'ERROR') return undefined;
    if (node.start === span.start && node.end === span.end && node.isNamed) found = node;
  }
  return found;
}
