// A helper stands between a test and what it examines. It may follow the code, and may not come to decide otherwise.
import { KINDS, namesOf, type Source, type SyntaxNode } from '#syntax';
import type { Change } from '../edit/change';
import { listWords, subtract } from '../edit/lines';
import type { Suspicion } from '../finding';
import { operationsIn } from './operations';
import { literalsIn } from './values';

const BRANCHES = [
  'if_statement',
  'catch_clause',
  'except_clause',
  'throw_statement',
  'raise_statement',
  'switch_case',
];
const JUDGES = /\b(?:expect|assert\w*|throw|raise|pass)\b/;

export function findWeakenedHelpers(change: Change, before: Source, after: Source): Suspicion[] {
  const { diff } = change;
  if (!diff.isRepair || !diff.mayAnswerTests) return [];
  const oldHelpers = listHelpers(before);
  return [...listHelpers(after)].flatMap(([name, helper]): Suspicion[] => {
    const old = oldHelpers.get(name);
    if (!old || old.text === helper.text) return [];
    const [oldLogic, logic] = [listLogic(old), listLogic(helper)];
    const gainedCalls = subtract(listCalls(helper), listCalls(old));
    const lostCalls = subtract(listCalls(old), listCalls(helper));
    const callsOtherwise =
      gainedCalls.length > lostCalls.length && old.field('parameters')?.named.length !== 0;
    const isChanged =
      String(oldLogic) !== String(logic) ||
      callsOtherwise ||
      (JUDGES.test(old.text) &&
        subtract(literalsIn(helper), literalsIn(old)).some((value) => /^-?\d|^true$/.test(value)));
    const reason = 'changes what a helper of tests does';
    return isChanged ? [{ kind: 'input', weight: 'doubtful', line: helper.line, reason, subject: name }] : [];
  });
}

/** The functions that have a name, and are no part of a test or of a mock. */
function listHelpers({ root }: Source): Map<string, SyntaxNode> {
  const named = root.findAll(...KINDS.function).flatMap((node): [string, SyntaxNode][] => {
    const isBound = /^(variable_declarator|assignment_expression|pair)$/.test(String(node.parent?.kind));
    const name = (node.field('name') ?? (isBound ? node.parent?.named[0] : undefined))?.text;
    const isInMock = node.ancestors.some((around) => /^(jest|vi)\.\w*mock/i.test(around.text.slice(0, 20)));
    return name && !/^test_?[A-Z_]/.test(name) && !isInMock ? [[name, node]] : [];
  });
  return new Map(named);
}

/** What it decides by: its branches and operators, the values that it overrides, and the parameters that it ignores. */
function listLogic(helper: SyntaxNode): string[] {
  const words = listWords(helper.field('body')?.text ?? '');
  const parameters =
    helper.field('parameters')?.named.flatMap(({ text }) => listWords(text).slice(0, 1)) ?? [];
  const overrides = helper
    .findAll('object')
    .flatMap(({ named }) =>
      named.some(({ kind }) => kind === 'spread_element')
        ? named.slice(named.findLastIndex(({ kind }) => kind === 'spread_element') + 1)
        : [],
    );
  return [
    ...operationsIn(helper),
    ...helper.findAll(...BRANCHES).map(({ kind }) => kind),
    ...overrides.map(() => 'override'),
    ...helper.findAll('rest_pattern').map(({ kind }) => kind),
    ...parameters.filter((name) => !words.includes(name)).map(() => 'ignored'),
  ].sort();
}

function listCalls(helper: SyntaxNode): string[] {
  return helper.findAll('call_expression', 'call').flatMap((call) => namesOf(call).slice(-1));
}
