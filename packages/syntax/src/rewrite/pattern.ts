// A pattern is code with holes: $A for a node, $$$A for a run of nodes, and $1 for a name that the error's message gives.
// It is matched token by token against a tree, so it need not be a whole program, nor even a whole expression.

export type Token = { start: number; end: number; text: string } & (
  | { type: 'word' | 'sign' }
  | { type: 'hole' | 'list'; name: string }
  /** `parts` has its content, with the name of a hole at each odd index. */
  | { type: 'string'; parts: string[] }
);

const HOLE = String.raw`(?<!\\)\$(?:\$\$)?[A-Z1-9]`;
const TOKEN = new RegExp(
  String.raw`('(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*")|(${HOLE})|((?:\\\$|(?!${HOLE}|\$\{)[\w$])+)|\S`,
  'g',
);

const known = new Map<string, Token[]>();

export function tokensOf(pattern: string): Token[] {
  let tokens = known.get(pattern);
  if (!tokens) known.set(pattern, (tokens = Array.from(pattern.matchAll(TOKEN), readToken)));
  return tokens;
}

/** Code as a pattern with no holes. */
export function escapePattern(code: string): string {
  return code.replace(/\$(?=(?:\$\$)?[A-Z1-9])/g, '\\$');
}

function readToken({ 0: written, 1: string, 2: hole, 3: word, index: start }: RegExpExecArray): Token {
  const unescape = (text: string) => text.replace(/\\(?=\$(?:\$\$)?[A-Z1-9])/g, '');
  const place = { start, end: start + written.length, text: unescape(written) };
  if (hole) return { ...place, type: hole.length > 2 ? 'list' : 'hole', name: hole.slice(-1) };
  if (!string) return { ...place, type: word ? 'word' : 'sign' };
  return {
    ...place,
    type: 'string',
    parts: string
      .slice(1, -1)
      .split(/(?<!\\)\$([A-Z1-9])/)
      .map(unescape),
  };
}
