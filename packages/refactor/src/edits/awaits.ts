import type { Use } from '../callers/use';
import { type Edit, insert } from './edit';

/** These bind tighter than `await`. */
const TIGHTER = /^(member|subscript|call|new|non_null)_expression$/;

/** Gives nothing where a bracket would join the line above. */
export function addAwait({ node, change }: Use): Edit[] | undefined {
  if (!TIGHTER.test(node.parent?.kind ?? '') || node.parent?.named[0] !== node)
    return [insert(node.start, change, 'await ')];
  const statement = node.ancestors.find(({ kind }) => kind === 'expression_statement');
  if (statement?.start === node.start && !statement.text.endsWith(';')) return undefined;
  return [insert(node.start, change, '(await '), insert(node.end, change, ')')];
}

export function makeAsync({ node, change }: Use): Edit[] {
  const result = node.field('return_type')?.named[0];
  const promised = result ? [insert(result.start, change, 'Promise<'), insert(result.end, change, '>')] : [];
  return [insert(node.start, change, 'async '), ...promised];
}
