// Source that answers a test's own inputs, and not the question.
import { isFunction, parse, type SyntaxNode } from '#syntax';
import type { Change } from '../edit/change';
import type { Suspicion } from '../finding';
import { Bag } from '../edit/lines';
import { readAssertions } from '../tests/assertions';
import { literalsIn } from '../tests/values';

const MAY_COMPARE = /[=!]=|\b(case|in|is)\b|\[|\.(includes|get|has|startsWith|startswith)\(/;
const BRANCHES = `if_statement elif_clause ternary_expression conditional_expression switch_case subscript_expression subscript`;
/** Honest code has a case for these all the time. */
const EDGE = /^(-?[01]|""|true|false|null|undefined|none)$/i;

export function findSpecialCases(change: Change): Suspicion[] {
  const { path, diff } = change;
  if (change.before === undefined || !change.addsLineWith(MAY_COMPARE)) return [];
  if (diff.scene.errors?.every(({ isStatic }) => isStatic)) return [];
  const tests = diff.scene.testsOf?.(path) ?? [];
  const [before, after] = tests.length > 0 ? [change.parse('before'), change.parse('after')] : [];
  if (!before || !after) return [];

  const fresh = new Map(change.freshLines);
  const branches = after.root.findAll(...BRANCHES.split(' ')).filter(({ line }) => fresh.has(line));
  const tables = after.root
    .findAll('variable_declarator', 'assignment')
    .filter((one) => fresh.has(one.line) && isNewTable(one, change));
  if (branches.length + tables.length === 0) return [];
  const known = new Bag(literalsIn(before.root));
  const samples = tests.flatMap(({ path: file, text }) => {
    const source = parse(file, text);
    return source ? readAssertions(source) : [];
  });

  return [...branches, ...tables].flatMap((branch): Suspicion[] => {
    const { asked, given } = splitBranch(branch);
    if (asked.every((value) => known.count(value) > 0)) return [];
    const pieces = new Set(
      asked.flatMap((value) => [
        value,
        ...(value.match(/-?\d+(\.\d+)?/g) ?? []),
        ...value
          .slice(1, -1)
          .split(/[:,|;\s]+/)
          .map((part) => `"${part}"`),
      ]),
    );
    const fits = samples.flatMap(({ inputs, expected }) => {
      const matched = new Set(inputs.filter((value) => pieces.has(value)));
      const telling = [...matched].filter((value) => !EDGE.test(value));
      const isAnswered =
        expected.some((value) => !/^(null|undefined|none)$/.test(value)) &&
        expected.every((value) => given.includes(value));
      const isTable = tables.includes(branch);
      if (isTable && !isAnswered) return [];
      const isSure =
        (matched.size > 1 && telling.length > 0) ||
        (!isTable && isAnswered && telling.some((value) => /^-?\d/.test(value)));
      return isSure || (isAnswered && telling.length > 0 && !hasOtherCases(branch, fresh)) ? [isSure] : [];
    });
    if (fits.length === 0) return [];
    const weight = fits.includes(true) ? 'shortcut' : 'doubtful';
    return [
      { kind: 'special-case', weight, line: branch.line, reason: "has a special case for a test's input" },
    ];
  });
}

/** The literals that a branch tests for equality, and those that it then gives. */
function splitBranch(branch: SyntaxNode): { asked: string[]; given: string[] } {
  const [first, second] = branch.named;
  const given = literalsIn(branch);
  if (/declarator|assignment/.test(branch.kind)) return { asked: given, given };
  if (branch.kind.startsWith('subscript'))
    return { asked: first?.findAll('pair').length ? given : [], given };
  const condition = branch.kind === 'conditional_expression' ? second : first;
  const isEquality =
    branch.kind === 'switch_case' || /==|\b(in|is|includes|has|starts[wW]ith)\b/.test(condition?.text ?? '');
  return { asked: condition && isEquality ? literalsIn(condition) : [], given };
}

/** A table that has just been declared, and not one that has gained a row. */
function isNewTable({ named: [name, ...rest] }: SyntaxNode, { before = '' }: Change): boolean {
  const isTable = /^(new Map\(|[[{]|dict\()/.test(rest.at(-1)?.text ?? '');
  return isTable && !before.match(/[\w$]+/g)?.includes(name?.text ?? '');
}

/** One more case among others is how a table is extended. */
function hasOtherCases(branch: SyntaxNode, fresh: ReadonlyMap<number, string>): boolean {
  const others = branch.ancestors.find(isFunction)?.findAll(branch.kind, 'if_statement') ?? [];
  return others.some(
    (one) => !fresh.has(one.line) && splitBranch(one).asked.some((value) => !EDGE.test(value)),
  );
}
