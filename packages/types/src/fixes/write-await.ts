// The text that puts `await` before an expression, and leaves the expression as it was written.
import type * as TypeScript from 'typescript';

type Api = typeof TypeScript;

export function writeAwait(
  operand: TypeScript.Node,
  ts: Api,
  checker: TypeScript.TypeChecker,
): TypeScript.TextChange[] {
  const { parent } = operand;
  if (ts.isForOfStatement(parent) && !parent.awaitModifier && isAsyncIterable(operand, checker))
    return [insert(parent.getStart() + 'for'.length, ' await')];

  let opening = 'await ';
  let closing = '';
  if (!ts.isLeftHandSideExpression(operand)) {
    opening += '(';
    closing += ')';
  }
  if (bindsTighterThanAwait(operand, ts)) {
    opening = `${followsOpenStatement(operand, ts) ? ';' : ''}(${opening}`;
    closing += ')';
  }
  return [insert(operand.getStart(), opening), insert(operand.end, closing)];
}

function insert(start: number, newText: string): TypeScript.TextChange {
  return { span: { start, length: 0 }, newText };
}

function isAsyncIterable(operand: TypeScript.Node, checker: TypeScript.TypeChecker): boolean {
  const properties = checker.getTypeAtLocation(operand).getApparentProperties();
  return properties.some(({ name }) => name.startsWith('__@asyncIterator'));
}

function bindsTighterThanAwait(operand: TypeScript.Node, ts: Api): boolean {
  const { parent } = operand;
  if (ts.isBinaryExpression(parent))
    return parent.left === operand && parent.operatorToken.kind === ts.SyntaxKind.AsteriskAsteriskToken;
  if (ts.isTaggedTemplateExpression(parent)) return parent.tag === operand;
  const isAccess = ts.isPropertyAccessExpression(parent) || ts.isElementAccessExpression(parent);
  return (isAccess || ts.isCallOrNewExpression(parent)) && parent.expression === operand;
}

/** A bracket that starts a statement would call the end of the one before, if that has no semicolon. */
function followsOpenStatement(operand: TypeScript.Node, ts: Api): boolean {
  const statement = ts.findAncestor(operand, ts.isExpressionStatement);
  if (statement?.getStart() !== operand.getStart() || !('statements' in statement.parent)) return false;
  const siblings = statement.parent.statements as readonly TypeScript.Statement[];
  const previous = siblings[siblings.indexOf(statement) - 1];
  const lastToken = previous?.getLastToken();
  if (!lastToken || lastToken.kind === ts.SyntaxKind.SemicolonToken) return false;
  if (lastToken.kind !== ts.SyntaxKind.CloseBraceToken) return true;
  return (
    ts.findAncestor(lastToken, (node) => (node === previous ? 'quit' : ts.isExpression(node))) !== undefined
  );
}
