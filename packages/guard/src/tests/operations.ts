// What is done to a value on its way to an assertion.
import { isMember, KINDS, namesOf, type SyntaxNode } from '#syntax';

/** Applied to what a test examines, these can hide a difference. */
const BLURRING =
  /^(abs|round|floor|ceil|trunc|max|min|sort|sorted|toSorted|reverse|slice|splice|substring|parseInt|parseFloat|toPrecision|map|keys|trim|strip|toLowerCase|toUpperCase|lower|upper|filter|replace|replaceAll|toFixed|concat|Number|String|Boolean|bool|Set|set|approx|any|anything|\w+Containing|catch|push|pop|shift|assign|write\w*)$/;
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

export function operationsIn(node: SyntaxNode): string[] {
  const operators = node.findAll(...OPERATIONS).flatMap((operation) => {
    const sign = operation.children.find(({ isNamed }) => !isNamed)?.text.replace(/^([=!]=)=$/, '$1');
    const isText = sign === '+' && operation.findAll(...KINDS.string).length > 0;
    return isText || /^-\d/.test(operation.text) ? [] : (sign ?? []);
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
