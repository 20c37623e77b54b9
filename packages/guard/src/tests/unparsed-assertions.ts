const STARTS = /^(?:expect|expectTypeOf|assert\w*|raises|verify|EXPECT_\w+|ASSERT_\w+)$/;
/** Go's and AVA's, which hang on `t`. */
const ON_T = /^(?:Error|Fatal|Fail|is|not|true|false|ok|equal|deepEqual|throws)/;
const LITERAL = /^(?:["\d]|(?:true|false|null|undefined|True|False|None|nil|NaN)$)/;
const COMPARISON = /^(?:[=!<>]==?|[<>]|is|not|in|or|\|)$/;
const LONGEST = 400;

/**
 * What each assertion of a test file demands: its matcher, its comparisons and its expected literals. What it
 * examines is left out, so that a test can follow a change of names or arguments.
 */
export function demandsOf(tokens: readonly string[]): string[] {
  const demands = [];
  for (let at = 0; at < tokens.length; at++) {
    const [before, word = '', next, member = ''] = [tokens[at - 1], ...tokens.slice(at, at + 3)];
    const isStatement = word === 'assert' && next !== '(' && next !== '.' && next !== '!';
    const isCall =
      (STARTS.test(word) && /^[(.!<]$/.test(next ?? '')) ||
      (word === 't' && next === '.' && ON_T.test(member));
    if (isStatement ? !isPythonStatement(before, next) : !isCall || /^(?:function|def)$/.test(before ?? ''))
      continue;
    const statement = statementAt(tokens, at, isStatement);
    demands.push(demandOf(statement, isStatement));
    at += statement.length - 1;
  }
  return demands;
}

function isPythonStatement(before = '\n', next = ''): boolean {
  return /^[\n:;]$/.test(before) && !/^(?:[,=}\n]|from)$/.test(next);
}

function statementAt(tokens: readonly string[], start: number, toLineEnd: boolean): string[] {
  let depth = 0;
  let end = start + 1;
  for (; end < tokens.length && end < start + LONGEST; end++) {
    const token = tokens[end] ?? '';
    if (/^[([{]$/.test(token)) depth++;
    else if (/^[)\]}]$/.test(token) && --depth < 0) break;
    else if (
      depth === 0 &&
      (/^[;,]$/.test(token) || (token === '\n' && (toLineEnd || tokens[end + 1] !== '.')))
    )
      break;
  }
  return tokens.slice(start, end);
}

function demandOf([first = '', ...rest]: readonly string[], bare: boolean): string {
  const demand = [plain(first)];
  /** The depth at which the examined value stands, until it has been passed. */
  const level = bare ? 0 : 1;
  let depth = 0;
  let examining = true;
  let varies = false;
  for (const [index, token] of rest.entries()) {
    if (/^[([{]$/.test(token)) depth++;
    else if (/^[)\]}]$/.test(token)) examining = --depth >= level && examining;
    else if (!bare && depth === 0) demand.push(plain(token));
    else if (examining && depth === level && (token === ',' || COMPARISON.test(token)))
      examining = token === 'not';
    else if (examining) varies ||= /^[\w$]/.test(token) && !LITERAL.test(token);
    if (depth < level || (examining && token !== 'not')) continue;
    if (LITERAL.test(token)) demand.push(rest[index - 1] === '-' ? `-${token}` : token);
    else if (COMPARISON.test(token)) demand.push(token.slice(0, 2));
  }
  return [...demand, varies ? '' : 'of a constant'].filter(Boolean).join(' ');
}

/** Linters swap matchers that say the same. */
function plain(word: string): string {
  return /^\w/.test(word)
    ? word
        .replace(/strict|deep/gi, '')
        .replace(/^toBe$/, 'toEqual')
        .toLowerCase()
    : '';
}
