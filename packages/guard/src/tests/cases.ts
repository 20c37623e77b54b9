// The tests of a file, each with all that it asserts and all the values that it is written with.
import {
  argumentsOf,
  calleeOf,
  importsOf,
  isCall,
  isFunction,
  isMember,
  unwrap,
  isString,
  KINDS,
  namesOf,
  type Source,
  stringOf,
  type SyntaxNode,
} from '#syntax';
import { groupBy } from '#disk';
import { Bag } from '../edit/lines';
import { type Assertion, readAssertions } from './assertions';
import { MAY_ASSERT } from './matchers';
import { literalNodesIn, spell } from './values';

const DECLARES = /^(?:t\.)?[xf]?(it|test|specify|describe|suite|context)$/;
const MODIFIERS =
  /^(each|for|only|skip|todo|concurrent|sequential|serial|fails|failing|fixme|skipIf|runIf|describe)$/;
const SKIPS = /^(x(it|test|describe)|skip|todo|fails|failing|fixme|skipIf|runIf)$/;
const PYTHON_SKIPS = /^@.*\b(skip\w*|xfail|expectedFailure)\b/;
/** The literals in calls of these are no part of what a test examines. */
const INCIDENTAL =
  /^(require|import|console\.\w+|print|(jest|vi|mock)\.(mock|doMock|unmock|module|spyOn|method|setTimeout|requireActual|importActual)|patch)$/;

export interface Case {
  /** Its own, with no group's. The code outside any test is a case with no title. */
  title: string;
  line: number;
  isSkipped: boolean;
  isSingledOut: boolean;
  assertions: Assertion[];
  values: string[];
  /** The names that it calls. */
  calls: string[];
  /** Its statements that give something a value, by a call or an assignment. */
  steps: { name: string; line: number }[];
  /** How often it demands an error of the compiler. */
  typeErrors: number;
}

interface Declared extends Pick<Case, 'title' | 'isSkipped' | 'isSingledOut'> {
  node: SyntaxNode;
  isGroup: boolean;
  retries?: boolean;
  /** Its title and its options. */
  labels: SyntaxNode[];
}

export function readCases(source: Source): Case[] {
  const calls = source.root.findAll(...KINDS.call);
  const declared = [...calls, ...source.root.findAll('function_definition', 'class_definition')].flatMap(
    readDeclaration,
  );
  const groups = declared.filter(
    ({ isGroup, isSkipped, isSingledOut }) => isGroup && (isSkipped || isSingledOut),
  );
  const isModuleSkipped = /^(pytestmark\b.*\b(skip|xfail)|pytest\.skip\()/m.test(source.text);
  const blank = () => ({ assertions: [], values: [], calls: [], steps: [], typeErrors: 0 });
  const outside: Case = { title: '', line: 1, isSkipped: false, isSingledOut: false, ...blank() };
  const tests = declared
    .filter(({ isGroup }) => !isGroup)
    .map((test) => {
      const around = [test, ...groups.filter(({ node }) => node.contains(test.node))];
      const found: Case = {
        title: test.title,
        line: test.node.line,
        isSkipped: isModuleSkipped || around.some(({ isSkipped }) => isSkipped),
        isSingledOut: around.some(({ isSingledOut }) => isSingledOut),
        ...blank(),
      };
      return { node: test.node, found };
    });
  const caseAt = (start: number) =>
    tests.findLast(({ node }) => node.start <= start && start < node.end)?.found ?? outside;

  const assertions = readAssertions(source);
  for (const assertion of assertions) caseAt(assertion.start).assertions.push(assertion);
  for (const call of calls) caseAt(call.start).calls.push(namesOf(call).at(-1) ?? '');
  for (const step of source.root.findAll('expression_statement').filter(isStep))
    caseAt(step.start).steps.push({ name: namesOf(step.named[0]).at(-1) ?? '', line: step.line });
  for (const { node } of declared.filter(({ retries }) => retries))
    caseAt(node.start).steps.push({ name: 'retry', line: node.line });
  for (const { index } of source.text.matchAll(/@ts-expect-error/g)) caseAt(index).typeErrors++;
  const ignored = new Set(
    [...declared.flatMap(({ labels }) => labels), ...incidentalIn(source, calls)].flatMap(literalNodesIn),
  );
  for (const literal of literalNodesIn(source.root))
    if (!ignored.has(literal)) caseAt(literal.start).values.push(...spell(literal));
  return [outside, ...tests.map(({ found }) => found)];
}

function isStep({ named: [expression], text }: SyntaxNode): boolean {
  if (!expression || MAY_ASSERT.test(text.replace(/^await /, '').slice(0, 200))) return false;
  if (KINDS.assignment.includes(expression.kind)) return isMember(expression.named[0] ?? expression);
  const call = unwrap(expression);
  const names = namesOf(call);
  if (!isCall(call) || INCIDENTAL.test(names.join('.')) || /Timers?(ByTime\w*)?$/.test(String(names.at(-1))))
    return false;
  return (
    argumentsOf(call).some((given) => !isFunction(given) && literalNodesIn(given).length > 0) &&
    !DECLARES.test(String(names[0]))
  );
}

function readDeclaration(node: SyntaxNode): Declared[] {
  if (!isCall(node)) return readPythonDeclaration(node);
  if (
    !/^(t\.)?[xf]?(it|test|specify|describe|suite|context)\b/.test(
      node.source.text.slice(node.start, node.start + 12),
    )
  )
    return [];
  const names = namesOf(calleeOf(node));
  const [first = '', ...more] = names[0] === 't' ? names.slice(1) : names;
  const given = argumentsOf(node);
  const isWhole = !(node.parent && isCall(node.parent) && calleeOf(node.parent) === node);
  const [title] = given;
  if (!title || !isWhole || !DECLARES.test(first) || !more.every((name) => MODIFIERS.test(name))) return [];
  if (!isString(title) && !given.some(isFunction)) return [];
  if (first.startsWith('f') && !given.some(isFunction)) return [];
  // Anything may be named `it`. In a test, only a table or a condition is a call within the chain.
  const inner =
    calleeOf(node)
      ?.findAll(...KINDS.call)
      .filter(({ start }) => start === node.start) ?? [];
  if (inner.some((call) => !/^(each|for|skipIf|runIf)$/.test(String(namesOf(call).at(-1))))) return [];
  if (node.parent && isMember(node.parent)) return [];

  const options = given
    .filter(({ kind }) => kind === 'object')
    .map(({ text }) => text)
    .join();
  const hasBody = given.slice(isFunction(title) ? 0 : 1).some(({ kind }) => kind !== 'object');
  return [
    {
      node,
      title: stringOf(title) ?? (isFunction(title) ? 'unnamed' : title.text),
      isGroup: [first, ...more].some((name) => /describe|suite|context/.test(name)),
      isSkipped:
        [first, ...more].some((name) => SKIPS.test(name)) ||
        /\b(skip|todo|fails)\s*:(?!\s*false)/.test(options) ||
        !hasBody,
      isSingledOut: first.startsWith('f') || more.includes('only') || /\bonly\s*:\s*true/.test(options),
      retries: /\bretr(y|ies)\s*:/.test(options),
      labels: given.filter((argument) => !isFunction(argument)),
    },
  ];
}

function readPythonDeclaration(definition: SyntaxNode): Declared[] {
  const title = definition.field('name')?.text ?? '';
  const isGroup = definition.kind === 'class_definition';
  if (!isGroup && !title.startsWith('test')) return [];
  const node = definition.parent?.kind === 'decorated_definition' ? definition.parent : definition;
  const skips = node.named.filter(({ kind, text }) => kind === 'decorator' && PYTHON_SKIPS.test(text));
  return [{ node, title, isGroup, isSkipped: skips.length > 0, isSingledOut: false, labels: skips }];
}

/** Module names, messages, docstrings, variables that nothing uses, and a statement that stands twice. */
function incidentalIn(source: Source, calls: SyntaxNode[]): SyntaxNode[] {
  const uses = new Bag(source.text.match(/[\w$]+/g) ?? []);
  const { root } = source;
  return [
    ...importsOf(source).map(({ node }) => node),
    ...[...groupBy(root.named, ({ text }) => text).values()].flatMap((twins) =>
      twins.slice(1).filter(({ kind }) => kind !== 'expression_statement'),
    ),
    ...calls.flatMap((call) => {
      const name = namesOf(call).join('.');
      if (INCIDENTAL.test(name)) return argumentsOf(call).filter(isString);
      if (!/^(assert|self\.assert|expect$)/.test(name)) return [];
      return argumentsOf(call)
        .slice(/^(assert|assert\.ok|expect|self\.assert(True|False))$/.test(name) ? 1 : 2)
        .filter(isString);
    }),
    ...root.findAll('assert_statement').flatMap(({ named }) => named.slice(1)),
    ...root.findAll('expression_statement').filter(({ named }) => named.every(isString)),
    ...root
      .findAll('variable_declarator', 'assignment')
      .filter(({ named: [name] }) => name?.kind === 'identifier' && uses.count(name.text) === 1)
      .filter(({ parent }) => parent?.parent?.kind !== 'export_statement'),
  ];
}
