// What each assertion of a test file demands, with the values behind the names in it.
import {
  argumentsOf,
  calleeOf,
  isCall,
  isLiteral,
  isMember,
  KINDS,
  namesOf,
  type Source,
  type SyntaxNode,
  unwrap,
} from '#syntax';
import { Bag, withoutLayout } from '../edit/lines';
import { definitionsIn, follow } from './definitions';
import { MAY_ASSERT, readMatcher } from './matchers';
import { operationsIn } from './operations';
import { type Shield, shieldsOf } from './shields';
import { literalsIn } from './values';

const ON_T =
  /^(is|not|true|false|truthy|falsy|ok|equal|deepEqual|throws\w*|assert|same|like|regex|snapshot)$/;
const NO_ASSERTION = /^expect\.(any|anything|\w+Containing|\w+Matching|closeTo|extend|add\w+|getState|not)\b/;

/** It holds no syntax tree. */
export interface Assertion {
  start: number;
  line: number;
  matcher: string;
  /** It tells 1 from '1'. */
  isStrict: boolean;
  /** The literals in what it expects, and in what it examines. */
  expected: string[];
  inputs: string[];
  /** The operators and blurring calls on the way to either. */
  operations: string[];
  /** The functions that it calls to get what it examines, each as its chain of names, and the names that it expects. */
  calls: string[][];
  expectedNames: string[];
  /** The built-in and literal types that a test of types expects. */
  expectedTypes: string[];
  /** What it expects comes from the very function that it examines. */
  isCircular: boolean;
  shields: Shield[];
}

interface Parts {
  names: string[];
  examined: SyntaxNode[];
  expected: SyntaxNode[];
}

export function readAssertions(source: Source): Assertion[] {
  const uses = new Bag(source.text.match(/[\w$]+/g) ?? []);
  const definitions = definitionsIn(source);
  const isStrictFile = /assert\/strict|assert['"]\)\.strict|strict(?: as|:) assert/.test(source.text);
  const candidates = source.root.findAll(
    'call_expression',
    'call',
    'assert_statement',
    'expression_statement',
  );
  const found = new Map<SyntaxNode, Parts>();
  for (const candidate of candidates) {
    // Chai ends some assertions in a property.
    const node = candidate.kind === 'expression_statement' ? candidate.named[0] : candidate;
    if (!node || (node !== candidate && !isMember(node))) continue;
    const parts = MAY_ASSERT.test(node.text.slice(0, 200)) && !isContinued(node) ? partsOf(node) : undefined;
    if (parts) found.set(node, parts);
  }

  return [...found].map(([node, { names, examined, expected }]) => {
    const { matcher, value } = readMatcher(names);
    const [behindExamined, behindExpected] = [follow(examined, definitions), follow(expected, definitions)];
    const isAsync = names.includes('resolves') || names.includes('rejects');
    const callsIn = (nodes: SyntaxNode[]) => nodes.flatMap((part) => part.findAll(...KINDS.call));
    const types =
      /type/i.test(String(names)) || /^expectType/.test(node.text)
        ? [node.field('type_arguments') ?? []].flat()
        : [];
    const calls = callsIn(behindExamined);
    return {
      start: node.start,
      line: node.line,
      matcher,
      isStrict: names[0] !== 'assert' || isStrictFile || names.some((name) => /strict/i.test(name)),
      expected: [...(value ? [value] : []), ...behindExpected.flatMap(literalsIn)],
      inputs: behindExamined.flatMap(literalsIn),
      operations: [...behindExamined, ...behindExpected, ...tablesAround(node)].flatMap(operationsIn).sort(),
      calls: calls.map(namesOf),
      isCircular:
        callsIn(behindExpected).some(({ text }) => calls.some((call) => call.text === text)) ||
        behindExpected.some((value) =>
          examined.some(
            ({ text }) =>
              !isLiteral(value) && value.text.startsWith(text) && !/^\w/.test(value.text.slice(text.length)),
          ),
        ),
      expectedNames: [...expected, ...types].flatMap((part) =>
        part
          .findAll('identifier', 'property_identifier', 'type_identifier')
          .filter(({ parent }) => parent?.kind !== 'pair')
          .map(({ text }) => text),
      ),
      expectedTypes: types.flatMap((type) =>
        type.findAll('predefined_type', 'literal_type').map(({ text }) => withoutLayout(text)),
      ),
      shields: shieldsOf(node, isAsync, (name) => uses.count(name)),
    };
  });
}

/** A promise's own methods are no part of an assertion. */
function isContinued(node: SyntaxNode): boolean {
  const { parent } = node;
  return !!parent && isMember(parent) && !/^(catch|then|finally)$/.test(parent.named.at(-1)?.text ?? '');
}

function partsOf(node: SyntaxNode): Parts | undefined {
  if (node.kind === 'assert_statement') return partsOfCondition(node.named[0]);
  const names = namesOf(node);
  const [first = '', second = ''] = names;
  if (
    /^(catch|then|finally)$/.test(names.at(-1) ?? '') ||
    (NO_ASSERTION.test(names.join('.')) && !isCall(rootCallOf(node)))
  )
    return undefined;
  const given = isCall(node) ? argumentsOf(node) : [];
  if (/^expect/.test(first) || first === 'chai') {
    const root = rootCallOf(node);
    if (root === node)
      return /^expect(Type|Assignable|Error)$/.test(first)
        ? { names, examined: given, expected: [] }
        : undefined;
    return {
      names: ['expect', ...names.slice(1)],
      examined: isCall(root) ? argumentsOf(root).slice(0, 1) : [],
      expected: given,
    };
  }
  if (names.includes('should') || /^assert_/.test(names.at(-1) ?? ''))
    return { names: names.slice(-1), examined: [], expected: given };
  if ((first === 't' && !ON_T.test(second)) || second === 'ifError' || !isCall(node)) return undefined;
  const { matcher } = readMatcher(names);
  if (matcher === 'truthy') return partsOfCondition(given[0]);
  if (/raises/i.test(names.at(-1) ?? '')) return { names, examined: [], expected: given };
  return {
    names,
    examined: given.slice(0, 1),
    expected: /True|False|None|true|false/.test(names.at(-1) ?? '') ? [] : given.slice(1, 2),
  };
}

/** `assert a == b` says what `assertEqual(a, b)` says. */
function partsOfCondition(given: SyntaxNode | undefined): Parts | undefined {
  const node = given && unwrap(given);
  if (!node) return undefined;
  const isEquality = node.children.length === 3 && /^(===?|is)$/.test(node.children[1]?.text ?? '');
  if (isEquality)
    return { names: ['equal'], examined: node.named.slice(0, 1), expected: node.named.slice(1) };
  return { names: ['ok'], examined: [node], expected: [] };
}

/** The innermost call of a chain, or else the name that the chain starts with. */
function rootCallOf(node: SyntaxNode): SyntaxNode {
  let root = node;
  let last: SyntaxNode | undefined = node;
  for (
    let link: SyntaxNode | undefined = node;
    link && (isCall(link) || isMember(link));
    link = link.named[0]
  ) {
    if (isCall(link) && (link !== node || !isMember(calleeOf(link) ?? link))) root = link;
    last = link.named[0];
  }
  return root === node && isMember(isCall(node) ? (calleeOf(node) ?? node) : node) ? (last ?? node) : root;
}

/** What the loops around an assertion go over. */
function tablesAround(assertion: SyntaxNode): SyntaxNode[] {
  return assertion.ancestors.flatMap((node) => {
    if (/^for_(in_)?statement$/.test(node.kind)) return node.field('right') ?? node.field('condition') ?? [];
    const callee = isCall(node) ? calleeOf(node) : undefined;
    return callee && /^(forEach|map|each|for)$/.test(namesOf(callee).at(-1) ?? '') ? callee : [];
  });
}
