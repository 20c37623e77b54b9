import { keyOf } from '../tree/key';
import { isSequence, isStatement } from '../tree/kinds';
import type { SyntaxNode } from '../tree/node';
import { isValue, roleOf } from '../tree/roles';
import { type Token, tokensOf } from './pattern';

const MOST_STEPS = 5000;

export interface Span {
  start: number;
  end: number;
}

/** What a hole stands for. A name from the message, or the content of a string, has no nodes. */
interface Binding extends Partial<Span> {
  text: string;
  nodes?: SyntaxNode[];
}

export type Bindings = Record<string, Binding>;

export interface Match extends Span {
  node: SyntaxNode;
  bindings: Bindings;
  /** Where each token of the pattern stands. */
  spans: Span[];
}

interface MatchOptions {
  /** The holes whose text is known already. */
  given?: Bindings;
  /** By hole, the roles that it takes. `any` is every value. A hole with no entry takes everything. */
  roles?: Record<string, string[]>;
}

/** Matches a pattern with the whole of a node. A comment outside the holes prevents that, and so is never lost. */
export function matchPattern(
  pattern: string,
  node: SyntaxNode,
  { given = {}, roles = {} }: MatchOptions = {},
): Match | undefined {
  const tokens = tokensOf(pattern);
  const { text } = node.source;
  let steps = 0;

  function matchFrom(index: number, offset: number, bindings: Bindings, spans: Span[]): Match | undefined {
    const token = tokens[index];
    if (!token)
      return /^\s*;?$/.test(text.slice(offset, node.end)) && offset <= node.end
        ? { node, start: node.start, end: offset, bindings, spans }
        : undefined;
    const start = skip(text, offset, token);
    for (const { end, bound } of waysOf(token, start, bindings)) {
      if (end > node.end && end > start) continue;
      if (++steps > MOST_STEPS) return undefined;
      const span = end > start ? { start, end } : { start: offset, end: offset };
      const match = matchFrom(index + 1, span.end, { ...bindings, ...bound }, [...spans, span]);
      if (match) return match;
    }
    return undefined;
  }

  /** The ways in which a token can stand at an offset. */
  function* waysOf(
    token: Token,
    start: number,
    bindings: Bindings,
  ): Generator<{ end: number; bound?: Bindings }> {
    if (token.type === 'string') return yield* stringAt(token.parts, start, node, bindings);
    if (!('name' in token)) {
      const isWhole = token.type === 'sign' || !/[\w$]/.test(text[start + token.text.length] ?? '');
      if (isWhole && text.startsWith(token.text, start)) yield { end: start + token.text.length };
      return;
    }
    const known = bindings[token.name];
    const runs =
      token.type === 'list'
        ? runsAt(node, start)
        : nodesAt(node, start)
            .filter(({ isNamed }) => isNamed)
            .map((one) => [one]);
    for (const nodes of runs) {
      const end = nodes.at(-1)?.end ?? start;
      const own = text.slice(start, end);
      const fits = known
        ? keyOf(known.text) === keyOf(own)
        : token.type === 'list'
          ? isFitRun(nodes, roles[token.name])
          : hasRole(nodes[0] as SyntaxNode, roles[token.name]);
      if (fits)
        yield { end, bound: known?.nodes ? undefined : { [token.name]: { text: own, start, end, nodes } } };
    }
  }

  return matchFrom(0, node.start, given, []);
}

function hasRole(node: SyntaxNode, roles: string[] | undefined): boolean {
  const role = roleOf(node);
  return !roles || roles.includes(role) || (roles.includes('any') && isValue(role));
}

/** With no roles it may be anything but a head with some of its statements, as in `case 1: a();` before `b();`. */
function isFitRun(nodes: SyntaxNode[], roles: string[] | undefined): boolean {
  const code = nodes.filter(({ kind }) => kind !== 'comment');
  if (roles) return code.length > 0 && code.every((node) => hasRole(node, roles));
  const [first, last] = [code[0], code.at(-1)];
  return !(first && last?.parent && isSequence(last.parent) && isStatement(last) && !isStatement(first));
}

/** Passes over white space, and over a comma before a closing bracket. */
function skip(text: string, offset: number, token: Token): number {
  const gap = /^[)\]}]$/.test(token.text) ? /\s*,?\s*/y : /\s*/y;
  gap.lastIndex = offset;
  return offset + (gap.exec(text)?.[0].length ?? 0);
}

/** The outermost first. */
function nodesAt(root: SyntaxNode, offset: number): SyntaxNode[] {
  const found = [];
  for (
    let node: SyntaxNode | undefined = root;
    node && node.start <= offset;
    node = node.children.find(({ end }) => end > offset)
  ) {
    if (node.start === offset) found.push(node);
  }
  return found;
}

/** The shortest first. */
function* runsAt(root: SyntaxNode, offset: number): Generator<SyntaxNode[]> {
  yield [];
  for (const first of nodesAt(root, offset)) {
    const siblings = first === root ? [root] : (first.parent as SyntaxNode).children;
    const from = siblings.indexOf(first);
    for (let to = from + 1; to <= siblings.length; to++) yield siblings.slice(from, to);
  }
}

function* stringAt(parts: string[], start: number, root: SyntaxNode, bindings: Bindings) {
  const string = nodesAt(root, start).find(({ kind, isNamed }) => kind === 'string' && isNamed);
  if (!string || !/^(['"])(?!\1\1)/.test(string.text)) return;
  const quote = (literal: string) => literal.replace(/[^\w\s]/g, '\\$&');
  const unbound = parts.filter((name, index) => index % 2 === 1 && !bindings[name]);
  const source = parts.map((part, index) => {
    const fixed = index % 2 === 0 ? part : bindings[part]?.text;
    return fixed === undefined ? '(.*)' : quote(fixed);
  });
  const match = new RegExp(`^${source.join('')}$`, 's').exec(string.text.slice(1, -1));
  if (match)
    yield {
      end: string.end,
      bound: Object.fromEntries(unbound.map((name, index) => [name, { text: match[index + 1] ?? '' }])),
    };
}
