const STRING = String.raw`"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?`;
const REST = String.raw`[\w$]+(?:\.\d+)?|[=!<>]==?|=>|\n|\S`;
const WITH_SLASHES = new RegExp(
  String.raw`\/\/.*|\/\*[^]*?(?:\*\/|$)|\x60(?:\\[^]|[^\x60\\])*\x60?|${STRING}|${REST}`,
  'g',
);
const WITH_HASHES = new RegExp(String.raw`#.*|"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|${STRING}|${REST}`, 'g');

/** The words, strings and signs of some code, without its comments. Every string is in double quotes. */
export function tokensOf(path: string, text: string): string[] {
  const hashes = /\.(?:py|rb|sh|bats)$/.test(path);
  return (text.replaceAll('\r', '').match(hashes ? WITH_HASHES : WITH_SLASHES) ?? [])
    .filter((token) => !(hashes ? /^#/ : /^\/[/*]/).test(token))
    .map((token) => (/^["'`]/.test(token) ? `"${token.replace(/["'`\\]/g, '')}"` : token));
}

/** The code as one text for patterns: tokens apart by one space, and strings emptied. */
export function outlineOf(tokens: readonly string[]): string {
  return ` ${tokens.map((token) => (token.startsWith('"') ? '""' : token)).join(' ')} `;
}
