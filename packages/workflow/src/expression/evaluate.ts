import { type Expression, parseCondition, parseTemplate } from './parse';

/** Gives the value at a path such as `inputs.library`, or `undefined`. */
export type Lookup = (path: readonly string[]) => unknown;

function evaluate(expression: Expression, lookup: Lookup): unknown {
  switch (expression.type) {
    case 'literal':
      return expression.value;
    case 'reference':
      return lookup(expression.path);
    case 'not':
      return !isTrue(evaluate(expression.operand, lookup));
    case 'call': {
      const [whole, part] = expression.args.map((arg) => evaluate(arg, lookup));
      if (expression.name !== 'contains') return asText(whole)[expression.name](asText(part));
      return (Array.isArray(whole) ? whole.map(asText) : asText(whole)).includes(asText(part));
    }
    case 'binary': {
      const { operator } = expression;
      const left = evaluate(expression.left, lookup);
      const isDecided = (operator === '&&' && !isTrue(left)) || (operator === '||' && isTrue(left));
      if (isDecided) return left;
      const right = evaluate(expression.right, lookup);
      return operator === '&&' || operator === '||' ? right : compare(operator, left, right);
    }
  }
}

export function holds(condition: string | boolean, lookup: Lookup): boolean {
  return typeof condition === 'boolean' ? condition : isTrue(evaluate(parseCondition(condition), lookup));
}

/** A value that is missing is an error here: `rm -r build/${{ ... }}` must not run with nothing in its place. */
export function required(expression: Expression, lookup: Lookup): unknown {
  const value = evaluate(expression, lookup);
  if (value !== undefined) return value;
  const name = expression.type === 'reference' ? expression.path.join('.') : 'an expression';
  throw { message: `${name} has no value. To allow that, give it a default: \${{ ${name} || '' }}` };
}

export function renderText(text: string, lookup: Lookup): string {
  return parseTemplate(text)
    .map((part) => (typeof part === 'string' ? part : asText(required(part, lookup))))
    .join('');
}

/** Renders every string in some data. A string that is one expression keeps that expression's type. */
export function renderData(data: unknown, lookup: Lookup): unknown {
  if (typeof data === 'string') {
    const [only, ...rest] = parseTemplate(data);
    return typeof only === 'object' && rest.length === 0 ? required(only, lookup) : renderText(data, lookup);
  }
  if (Array.isArray(data)) return data.map((item) => renderData(item, lookup));
  if (typeof data !== 'object' || data === null) return data;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, renderData(value, lookup)]));
}

export function asText(value: unknown): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** Commands give text, so the text "false" is false. */
function isTrue(value: unknown): boolean {
  return !['', 'false', '0', '[]'].includes(asText(value));
}

function compare(operator: string, left: unknown, right: unknown): boolean {
  if (operator === '==' || operator === '!=') return (asText(left) === asText(right)) === (operator === '==');
  const [a = 0, b = 0] = [left, right].map((value) => {
    const number = asText(value).trim() === '' ? NaN : Number(value);
    if (Number.isNaN(number))
      throw { message: `"${asText(value)}" is compared with ${operator}, but is not a number` };
    return number;
  });
  return operator.startsWith('<')
    ? a < b || (operator === '<=' && a === b)
    : a > b || (operator === '>=' && a === b);
}
