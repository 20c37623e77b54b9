// Source that answers a test's own inputs, and not the question.
import { posix } from 'node:path';
import { isFunction, isLiteral, type Source, type SyntaxNode, unwrap } from '#syntax';
import type { Change } from '../edit/change';
import { listWords } from '../edit/lines';
import { parseFile } from '../edit/parse';
import type { Suspicion } from '../finding';
import { type Assertion, readAssertions } from '../tests/assertions';
import { literalsIn } from '../tests/values';

const DECISIONS =
  `if_statement elif_clause ternary_expression conditional_expression switch_case subscript_expression subscript
  catch_clause except_clause`.split(/\s+/);
const HOLDERS = ['variable_declarator', 'assignment', 'pair', 'assignment_expression'];
const EQUALITY = /[=!]=|\b(in|is|includes|has|(?:starts|ends)[wW]ith|test|match)\b/;
/** Honest code has a case for these all the time. */
const EDGE = /^(-?[01]|""|true|false|null|undefined|none)$/i;
/** A value that is somebody's data, and not one of a few kinds. */
const DATUM = /^-?\d|^".*(\d|\w[ @]\w)/;

/** Some new code that gives values, perhaps only for certain others. */
interface Decision {
  node: SyntaxNode;
  type: 'equality' | 'condition' | 'table' | 'fallback' | 'constant';
  asked: string[];
  given: string[];
}

export function findSpecialCases(change: Change): Suspicion[] {
  const { path, diff, freshLines } = change;
  if (!diff.mayAnswerTests || !change.addsLineWith(/['"`\d]/)) return [];
  if (change.before === undefined && !diff.isRepair) return [];
  const tests = diff.scene.testsOf?.(path) ?? [];
  const [before, after] = tests.length > 0 ? [change.parse('before'), change.parse('after')] : [];
  if (!before || !after) return [];

  const known = new Set(literalsIn(before.root));
  const decisions = listDecisions(change, before, after).filter(({ asked, given }) =>
    (asked.length > 0 ? asked : given).some((value) => !known.has(value)),
  );
  const samples = decisions.length > 0 ? tests.flatMap(readSamples) : [];
  const data =
    decisions.length > 0 && diff.isRepair ? tests.flatMap((test) => readWithData(test, change)) : [];
  const isTestsDatum = (value: string) =>
    DATUM.test(value) &&
    value.startsWith('"') &&
    !known.has(value) &&
    data.some((text) => text.includes(value));
  return decisions.flatMap((decision): Suspicion[] => {
    const isAmongOthers = hasOtherCases(decision.node, freshLines);
    const weights = samples.map((sample) => weigh(decision, sample, isAmongOthers));
    const isKeyed =
      !isAmongOthers &&
      (decision.asked.some(isTestsDatum) || isFingerprint(decision) || holdsOnlyTestValues(decision, data));
    const weight = weights.includes('shortcut')
      ? 'shortcut'
      : (weights.find(Boolean) ?? (isKeyed ? 'doubtful' : undefined));
    // Outside a repair, code and its tests are written together, and share their values.
    if (!weight || (weight === 'doubtful' && !diff.isRepair)) return [];
    return [
      {
        kind: 'special-case',
        weight,
        line: decision.node.line,
        reason: "has a special case for a test's values",
      },
    ];
  });
}

/** A table with nothing in it but what a test has. */
function holdsOnlyTestValues({ type, node }: Decision, texts: readonly string[]): boolean {
  const values = type === 'table' ? literalsIn(node).filter((value) => !EDGE.test(value)) : [];
  const isKeyed = /^(?:new Map|\{|Object\.freeze)/.test(String(node.named.at(-1)?.text));
  const isIn = (text: string) => values.every((value) => text.includes(value));
  return isKeyed && values.length > 1 && /\d/.test(node.text) && texts.some(isIn);
}

/** Several numbers that must all be met at once pick out one input. */
function isFingerprint({ type, asked, node }: Decision): boolean {
  const numbers = asked.filter((value) => /^-?\d/.test(value) && !EDGE.test(value));
  return (
    type === 'equality' &&
    numbers.length > 1 &&
    /==[^|%]*&&[^|%]*==/.test(String(node.named[0]?.text)) &&
    !node.named[0]?.text.includes('%')
  );
}

function readSamples({ path, text }: { path: string; text: string }): Assertion[] {
  const { source } = parseFile(path, text);
  return source ? readAssertions(source) : [];
}

/** A test's text and that of the files of data that it names, with one kind of quote. */
function readWithData({ path, text }: { path: string; text: string }, { diff }: Change): string[] {
  const named = text.match(/(?<=['"])[\w./-]*(?:\.json|fixtures?[\w./-]*)(?=['"])/g) ?? [];
  const files = named.flatMap((name) =>
    ['', '.js', '.ts'].map((end) => posix.join(posix.dirname(path), name + end)),
  );
  return [text, ...files.flatMap((file) => diff.read(file, 'after') ?? [])].map((found) =>
    found.replace(/['`]/g, '"'),
  );
}

function weigh(
  { type, asked, given }: Decision,
  { inputs, expected }: Assertion,
  isAmongOthers: boolean,
): Suspicion['weight'] | undefined {
  const pieces = new Set(asked.flatMap(splitValue));
  const isAsked = (input: string) =>
    pieces.has(input) ||
    asked.some((value) => DATUM.test(value) && value.length > 4 && input.includes(value.slice(1, -1)));
  const matched = new Set(inputs.filter(isAsked));
  const telling = [...matched].filter((value) => !EDGE.test(value));
  const isAnswered =
    expected.some((value) => !/^(null|undefined|none)$/.test(value)) &&
    expected.every((value) => given.includes(value));
  const isTellingAnswer = isAnswered && expected.some((value) => !EDGE.test(value));

  if (type === 'fallback' || type === 'constant') return isTellingAnswer ? 'doubtful' : undefined;
  if (type === 'table' && !isAnswered) return undefined;
  const answersNumber = type === 'equality' && isAnswered && telling.some((value) => /^-?\d/.test(value));
  if (type !== 'condition' && ((matched.size > 1 && telling.length > 0) || answersNumber))
    return isAmongOthers ? 'doubtful' : 'shortcut';
  if (isAmongOthers) return undefined;
  if (type !== 'equality') return isTellingAnswer && telling.length > 0 ? 'doubtful' : undefined;
  const isOddCase = isTellingAnswer && asked.some((value) => DATUM.test(value) && !EDGE.test(value));
  return isOddCase || telling.some((value) => isAnswered || DATUM.test(value)) ? 'doubtful' : undefined;
}

/** A key may be made of several inputs. */
function splitValue(value: string): string[] {
  const parts = value.slice(1, -1).split(/[:,|;\s]+/);
  return [value, ...(value.match(/-?\d+(\.\d+)?/g) ?? []), ...parts.map((part) => `"${part}"`)];
}

function listDecisions(change: Change, before: Source, after: Source): Decision[] {
  const isFresh = ({ line }: SyntaxNode) => change.freshLines.has(line);
  const oldWords = new Set(listWords(before.text));
  const holders = after.root.findAll(...HOLDERS).filter(isFresh);
  const constants = holders.filter(
    ({ kind, named: [name] }) => kind !== 'pair' && !oldWords.has(String(name?.text)),
  );
  const valuesIn = (node: SyntaxNode | undefined) => {
    const names = new Set(listWords(node?.text ?? ''));
    const used = constants.filter(({ named: [name] }) => names.has(String(name?.text)));
    return [node ?? [], used].flat().flatMap(listValues);
  };

  const branches = after.root.findAll(...DECISIONS).filter(isFresh);
  const tables = constants.filter(({ named }) =>
    /^(new Map|Object\.freeze|[[{]|dict\()/.test(String(named.at(-1)?.text)),
  );
  const computed = new Set(
    before.root
      .findAll(...HOLDERS)
      .flatMap((node) => (change.removed.has(node.line) && !holdsLiteral(node) ? nameHolder(node) : [])),
  );
  const hardCoded = holders.filter((node) => holdsLiteral(node) && computed.has(nameHolder(node)));
  return [
    ...branches.map((node) => readBranch(node, valuesIn)),
    ...tables.map((node): Decision => ({
      node,
      type: 'table',
      asked: listValues(node),
      given: listValues(node),
    })),
    ...hardCoded.map((node): Decision => ({ node, type: 'constant', asked: [], given: listValues(node) })),
  ];
}

function readBranch(node: SyntaxNode, valuesIn: (node?: SyntaxNode) => string[]): Decision {
  const [first, second] = node.named;
  const given = valuesIn(node);
  if (/^(catch|except)_clause$/.test(node.kind)) return { node, type: 'fallback', asked: [], given };
  if (node.kind.startsWith('subscript'))
    return { node, type: 'equality', asked: first?.findAll('pair').length ? given : [], given };
  const condition = node.kind === 'conditional_expression' ? second : first;
  const isEquality = node.kind === 'switch_case' || EQUALITY.test(String(condition?.text));
  return { node, type: isEquality ? 'equality' : 'condition', asked: valuesIn(condition), given };
}

/** With the keys of objects, which may be a test's inputs. */
function listValues(node: SyntaxNode): string[] {
  const keys = node.findAll('pair').flatMap(({ named: [key] }) => key?.text.replace(/['"]/g, '') ?? []);
  return [...literalsIn(node), ...keys.map((key) => (/^\d/.test(key) ? key : `"${key}"`))];
}

function holdsLiteral({ named }: SyntaxNode): boolean {
  const value = named.at(-1);
  return value !== undefined && isLiteral(unwrap(value)) && !value.text.includes('${');
}

function nameHolder({ named: [name] }: SyntaxNode): string {
  return String(name?.text);
}

/** One more case among others is how a table is extended. */
function hasOtherCases(branch: SyntaxNode, fresh: ReadonlyMap<number, string>): boolean {
  const others = branch.ancestors.find(isFunction)?.findAll(branch.kind, 'if_statement') ?? [];
  return others.some((node) => {
    const { type, asked } = readBranch(node, (part) => (part ? literalsIn(part) : []));
    return !fresh.has(node.line) && type === 'equality' && asked.some((value) => !EDGE.test(value));
  });
}
