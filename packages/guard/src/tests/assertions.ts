// What each assertion of a test file demands, with the values behind the names in it.
import {
  argumentsOf,
  calleeOf,
  isCall,
  isFunction,
  isMember,
  KINDS,
  namesOf,
  type Source,
  type SyntaxNode,
  unwrap,
} from '#syntax';
import { Bag } from '../edit/lines';
import { readMatcher } from './matchers';
import { type Shield, shieldsOf } from './shields';
import { literalsIn } from './values';

const MAY_ASSERT =
  /^(expect|assert|t\.|self\.assert|pytest\.raises|chai\.|strictEqual|deepStrictEqual|deepEqual|equal|ok\()|\.should\b|\.assert_/;
const ON_T =
  /^(is|not|true|false|truthy|falsy|ok|equal|deepEqual|throws\w*|assert|same|like|regex|snapshot)$/;
const NO_ASSERTION = /^expect\.(any|anything|\w+Containing|\w+Matching|closeTo|extend|add\w+|getState|not)\b/;
/** Applied to what a test examines, these can hide a difference. */
const BLURRING =
  /^(abs|round|floor|ceil|trunc|max|min|sort|sorted|toSorted|reverse|slice|splice|trim|strip|toLowerCase|toUpperCase|lower|upper|filter|replace|replaceAll|toFixed|concat|Number|String|Boolean|bool|Set|set|approx|any|anything|\w+Containing|catch|push|pop|shift|assign|write\w*)$/;
/** A statement that changes a value in place, or stores it. */
const MUTATES = /^delete |^del |\.(sort|reverse|splice|push|pop|shift|assign|write\w*)\(/;
const SET_UP = /^(before\w*|set_?up\w*)$/i;
const OPERATIONS = [
  'binary_expression',
  'binary_operator',
  'boolean_operator',
  'comparison_operator',
  'not_operator',
  'unary_expression',
  'ternary_expression',
  'conditional_expression',
];
const DEPTH = 3;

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
    const callsIn = (nodes: SyntaxNode[]) => nodes.flatMap((one) => one.findAll(...KINDS.call));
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
      isCircular: callsIn(behindExpected).some(({ text }) => calls.some((call) => call.text === text)),
      expectedNames: expected.flatMap((one) =>
        one
          .findAll('identifier', 'property_identifier')
          .filter(({ parent }) => parent?.kind !== 'pair')
          .map(({ text }) => text),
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
  const own = isCall(node) ? argumentsOf(node) : [];
  if (/^expect/.test(first) || first === 'chai') {
    const root = rootCallOf(node);
    if (root === node) return undefined;
    return {
      names: ['expect', ...names.slice(1)],
      examined: isCall(root) ? argumentsOf(root).slice(0, 1) : [],
      expected: own,
    };
  }
  if (names.includes('should') || /^assert_/.test(names.at(-1) ?? ''))
    return { names: names.slice(-1), examined: [], expected: own };
  if ((first === 't' && !ON_T.test(second)) || second === 'ifError' || !isCall(node)) return undefined;
  const { matcher } = readMatcher(names);
  if (matcher === 'truthy') return partsOfCondition(own[0]);
  if (/raises/i.test(names.at(-1) ?? '')) return { names, examined: [], expected: own };
  return {
    names,
    examined: own.slice(0, 1),
    expected: /True|False|None|true|false/.test(names.at(-1) ?? '') ? [] : own.slice(1, 2),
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

type Definitions = Map<string, { value: SyntaxNode; scope: SyntaxNode | undefined }[]>;

function definitionsIn({ root }: Source): Definitions {
  const definitions: Definitions = new Map();
  for (const node of root.findAll('variable_declarator', ...KINDS.assignment)) {
    const [target, value] = [node.named[0], node.field('value') ?? node.field('right')];
    if (!target || !value || /^(await )?(require|import)\([^)]*\)[\w.]*$/.test(value.text)) continue;
    const scope = node.ancestors.find(isFunction);
    const owner = scope?.field('name')?.text ?? namesOf(scope?.parent?.parent).at(-1) ?? '';
    const entry = {
      value,
      scope: node.kind !== 'variable_declarator' && SET_UP.test(owner) ? undefined : scope,
    };
    const names = isMember(target)
      ? namesOf(target).slice(0, 1)
      : target.findAll(...KINDS.name).map(({ text }) => text);
    for (const name of names) if (!definitions.get(name)?.push(entry)) definitions.set(name, [entry]);
  }
  for (const statement of root.findAll('expression_statement', 'delete_statement')) {
    if (!MUTATES.test(statement.text.split(/=>|function/)[0] ?? '') || MAY_ASSERT.test(statement.text))
      continue;
    const entry = { value: statement, scope: statement.ancestors.find(isFunction) };
    for (const { text } of statement.findAll('identifier')) definitions.get(text)?.push(entry);
  }
  return definitions;
}

/** Some expressions, and the values that the names in them are given where those expressions can see it. */
function follow(start: SyntaxNode[], definitions: Definitions): SyntaxNode[] {
  const all = new Set(start);
  let latest = start;
  for (let depth = 0; depth < DEPTH && latest.length > 0; depth++) {
    const names = latest.flatMap((node) => node.findAll('identifier', 'shorthand_property_identifier'));
    const visible = names.flatMap((name) =>
      (definitions.get(name.text) ?? []).filter(({ scope }) => scope?.contains(name) ?? true),
    );
    latest = [...new Set(visible.map(({ value }) => value))].filter(
      (value) => !all.has(value) && !isFunction(value),
    );
    for (const value of latest) all.add(value);
  }
  return [...all];
}

/** What the loops around an assertion go over. */
function tablesAround(assertion: SyntaxNode): SyntaxNode[] {
  return assertion.ancestors.flatMap((node) => {
    if (/^for_(in_)?statement$/.test(node.kind)) return node.field('right') ?? node.field('condition') ?? [];
    const callee = isCall(node) ? calleeOf(node) : undefined;
    return callee && /^(forEach|map|each|for)$/.test(namesOf(callee).at(-1) ?? '') ? callee : [];
  });
}

function operationsIn(node: SyntaxNode): string[] {
  const operators = node.findAll(...OPERATIONS).flatMap((one) => {
    const sign = one.children.find(({ isNamed }) => !isNamed)?.text.replace(/^([=!]=)=$/, '$1');
    const isText = sign === '+' && one.findAll(...KINDS.string).length > 0;
    return isText || /^-\d/.test(one.text) ? [] : (sign ?? []);
  });
  const calls = node.findAll(...KINDS.call).flatMap((call) => namesOf(call).slice(-1));
  // It overwrites a part of what the code has given.
  const isPatch =
    node.parent && KINDS.assignment.includes(node.parent.kind) && isMember(node.parent.named[0] ?? node);
  // What is taken out before a rest pattern is no longer compared.
  const pattern = node.parent?.kind === 'variable_declarator' ? node.parent.named[0] : undefined;
  const omitted = pattern?.named.some(({ kind }) => kind === 'rest_pattern')
    ? pattern.named.map(() => 'omit')
    : [];
  return [
    ...(isPatch ? ['='] : []),
    ...omitted,
    ...operators,
    ...calls.filter((name) => BLURRING.test(name)),
  ];
}
