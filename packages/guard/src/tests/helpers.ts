// A helper stands between a test and what it examines. It may follow the code, and may not come to decide otherwise.
import { KINDS, namesOf, type Source, type SyntaxNode } from '#syntax';
import type { Change } from '../edit/change';
import { listWords, subtract } from '../edit/lines';
import { tokensOf } from '../edit/tokens';
import type { Suspicion } from '../finding';
import { operationsIn } from './operations';

const BRANCHES = [
  'if_statement',
  'catch_clause',
  'except_clause',
  'throw_statement',
  'raise_statement',
  'switch_case',
  'object_assignment_pattern',
];
const JUDGES = /\b(?:expect|assert\w*|throw|raise|pass|reject|fail)\b/;
const KEYWORD = /^(?:throw|raise|return|if|true|false|null|undefined)$/;
const CHANGED: Suspicion = {
  kind: 'input',
  weight: 'doubtful',
  reason: 'changes what a helper of tests does',
};

export function findWeakenedHelpers(change: Change, before: Source, after: Source): Suspicion[] {
  const { diff } = change;
  if (!diff.isRepair || !diff.mayAnswerTests) return [];
  const oldHelpers = listHelpers(before);
  const mustFollow = diff.lacksName || diff.errorsIn(change.path).some(({ isStatic }) => isStatic);
  const changesJudgement = (old: SyntaxNode, edited: SyntaxNode) =>
    !mustFollow && JUDGES.test(old.text) && outline(old) !== outline(edited);
  const found = [...listHelpers(after)].flatMap(([name, helper]): Suspicion[] => {
    const old = oldHelpers.get(name);
    if (!old || old.text === helper.text) return [];
    const [oldLogic, logic] = [listLogic(old), listLogic(helper)];
    const gainedCalls = subtract(listCalls(helper), listCalls(old));
    const lostCalls = subtract(listCalls(old), listCalls(helper));
    const callsOtherwise =
      gainedCalls.length > lostCalls.length && old.field('parameters')?.named.length !== 0;
    const isChanged = String(oldLogic) !== String(logic) || callsOtherwise || changesJudgement(old, helper);
    return isChanged ? [{ ...CHANGED, line: helper.line, subject: name }] : [];
  });
  // A helper may be steered by a list or a limit beside it.
  const hasTests = /^[ \t]*(?:describe|it|test|def test)\w*[.(]/m.test(before.text);
  const isSteered = found.length === 0 && !hasTests && changesJudgement(before.root, after.root);
  return isSteered ? [{ ...CHANGED, line: [...change.added.keys()][0] }] : found;
}

/** Its values, operators and number of names. A helper that only follows a rename has the same. */
function outline(node: SyntaxNode): string {
  const code = node.text.replace(/^import [^]*?['"];?$|require\(.*?\)/gm, '');
  const tokens = tokensOf(node.source.path, code).filter(
    (token) => !/^(?:[\n()[\]{},;]|await|async)$/.test(token),
  );
  return tokens.map((token) => (/^[a-z_$]/i.test(token) && !KEYWORD.test(token) ? 'name' : token)).join(' ');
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
