export type Expression =
  | { type: 'literal'; value: unknown }
  | { type: 'reference'; path: string[] }
  | { type: 'not'; operand: Expression }
  | { type: 'binary'; operator: string; left: Expression; right: Expression }
  | { type: 'call'; name: FunctionName; args: [Expression, Expression] };

/** Text and expressions, in turn. */
type Template = (string | Expression)[];

export class ExpressionError extends Error {}

const FUNCTIONS = ['contains', 'startsWith', 'endsWith'] as const;
type FunctionName = (typeof FUNCTIONS)[number];

const PRECEDENCE = [['||'], ['&&'], ['==', '!='], ['<', '<=', '>', '>=']];
const KEYWORDS: Record<string, unknown> = { true: true, false: false, null: null };
const TOKEN =
  /\s*('[^']*'|"[^"]*"|-?\d+(?:\.\d+)?|[A-Za-z_][\w-]*(?:\.[\w-]+)*|[=!]==?|[<>]=?|&&|\|\||\}\}|\S)/y;
const MAX_TOKENS = 500;

export function parseTemplate(text: string): Template {
  const parts: Template = [];
  let at = 0;
  for (let open = text.indexOf('${{'); open >= 0; open = text.indexOf('${{', at)) {
    const { tokens, end, closed } = tokenize(text, open + 3);
    if (!closed) throw new ExpressionError('"${{" is never closed. End it with "}}".');
    parts.push(text.slice(at, open), parseTokens(tokens));
    at = end;
  }
  return [...parts, text.slice(at)].filter((part) => part !== '');
}

/** A condition may be written with or without `${{ }}`. */
export function parseCondition(text: string): Expression {
  if (!text.includes('${{')) {
    const { tokens, closed } = tokenize(text, 0);
    return parseTokens(closed ? [...tokens, '}}'] : tokens);
  }
  const [only, ...rest] = parseTemplate(text.trim());
  if (typeof only === 'object' && rest.length === 0) return only;
  throw new ExpressionError('a condition is one expression. Put all of it inside one "${{ }}".');
}

export function referencesIn(expression: Expression | string): string[][] {
  if (typeof expression === 'string' || expression.type === 'literal') return [];
  if (expression.type === 'reference') return [expression.path];
  if (expression.type === 'not') return referencesIn(expression.operand);
  return (expression.type === 'call' ? expression.args : [expression.left, expression.right]).flatMap(
    referencesIn,
  );
}

function tokenize(text: string, start: number): { tokens: string[]; end: number; closed: boolean } {
  const tokens = [];
  TOKEN.lastIndex = start;
  for (let token = TOKEN.exec(text)?.[1]; token; token = TOKEN.exec(text)?.[1]) {
    if (token === '}}') return { tokens, end: TOKEN.lastIndex, closed: true };
    if (tokens.push(token.replace(/^([=!]=)=$/, '$1')) > MAX_TOKENS) {
      throw new ExpressionError(`an expression may have at most ${MAX_TOKENS} parts.`);
    }
  }
  return { tokens, end: text.length, closed: false };
}

function parseTokens(tokens: string[]): Expression {
  const unexpected = (token: string | undefined): never => {
    if (token === undefined) throw new ExpressionError('an expression ends too soon.');
    throw new ExpressionError(
      `"${token}" is not expected in this expression.${token === '=' ? ' Did you mean "=="?' : ''}`,
    );
  };
  const expect = (token: string) => (tokens[0] === token ? tokens.shift() : unexpected(tokens[0]));

  function binary(level = 0): Expression {
    const operators = PRECEDENCE[level];
    if (!operators) return primary();
    let left = binary(level + 1);
    while (operators.includes(tokens[0] ?? '')) {
      left = { type: 'binary', operator: tokens.shift() ?? '', left, right: binary(level + 1) };
    }
    return left;
  }

  function primary(): Expression {
    const token = tokens.shift() ?? unexpected(undefined);
    if (token === '!') return { type: 'not', operand: primary() };
    if (token === '(') {
      const inner = binary();
      expect(')');
      return inner;
    }
    if (/^(['"]).*\1$/s.test(token)) return { type: 'literal', value: token.slice(1, -1) };
    if (/^-?\d/.test(token)) return { type: 'literal', value: Number(token) };
    if (Object.hasOwn(KEYWORDS, token)) return { type: 'literal', value: KEYWORDS[token] };
    if (!/^\w/.test(token)) return unexpected(token);
    return tokens[0] === '(' ? call(token) : { type: 'reference', path: token.split('.') };
  }

  function call(given: string): Expression {
    const name = FUNCTIONS.find((known) => known === given);
    if (!name)
      throw new ExpressionError(`there is no function "${given}". Choose from: ${FUNCTIONS.join(', ')}.`);
    expect('(');
    const first = binary();
    expect(',');
    const second = binary();
    expect(')');
    return { type: 'call', name, args: [first, second] };
  }

  const expression = binary();
  return tokens.length > 0 ? unexpected(tokens[0]) : expression;
}
