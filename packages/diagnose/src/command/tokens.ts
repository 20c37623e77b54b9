type Token = { kind: 'word' | 'operator' | 'redirect'; text: string; written?: string };

const BLANK = /(?:[ \t\r]|\\\n)+|#[^\n]*/y;
const REDIRECT = /(?:\d?(?:<<<|<<-?|>>|>&|<&|>\||[<>](?!\())|&>>?)/y;
const OPERATOR = /&&|\|\||\|&|;;|[|&;()\n]/y;
const LITERAL = /[^ \t\r\n|&;()<>'"\\`$]+/y;

/**
 * Splits POSIX shell syntax into words, operators and redirects. Quotes are removed, here-documents are
 * dropped, and substitutions stay as written. Broken syntax gives a best reading, never an error.
 */
export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  const hereDocuments: string[] = [];
  let position = 0;

  function take(pattern: RegExp): string {
    pattern.lastIndex = position;
    const text = pattern.exec(source)?.[0] ?? '';
    position += text.length;
    return text;
  }

  function takeThrough(end: string): string {
    const found = source.indexOf(end, position);
    const text = source.slice(position, found < 0 ? undefined : found);
    position += text.length + 1;
    return text;
  }

  function takeSubstitution(): string {
    const start = position++;
    const [open, close] = source[position] === '{' ? '{}' : '()';
    let depth = 0;
    do {
      const character = source[position++];
      if (character === open) depth++;
      else if (character === close) depth--;
      else if (character === '\\') position++;
    } while (depth > 0 && position < source.length);
    return source.slice(start, position);
  }

  function takeWord(): string {
    let word = '';
    let quoted = false;
    while (position < source.length) {
      word += take(LITERAL);
      const character = source.charAt(position);
      if (/^(?:\$[({]|[<>]\()/.test(source.slice(position, position + 2))) {
        word += takeSubstitution();
        continue;
      }
      if (!quoted && !/['"\\`$]/.test(character)) break;
      position++;
      if (character === '"') quoted = !quoted;
      else if (character === '`') word += `\`${takeThrough('`')}\``;
      else if (character === "'" && !quoted) word += takeThrough("'");
      else if (character !== '\\') word += character;
      else if (quoted && !/["\\`$\n]/.test(source.charAt(position))) word += character;
      else word += source.charAt(position++).replace('\n', '');
    }
    return word;
  }

  while (position < source.length) {
    if (take(BLANK)) continue;
    const redirect = take(REDIRECT);
    const operator = redirect ? '' : take(OPERATOR);
    if (redirect) tokens.push({ kind: 'redirect', text: redirect });
    else if (operator) tokens.push({ kind: 'operator', text: operator });
    else {
      const start = position;
      const text = takeWord();
      if (tokens.at(-1)?.kind === 'redirect' && /^<<-?$/.test(tokens.at(-1)?.text ?? ''))
        hereDocuments.push(text);
      tokens.push({ kind: 'word', text, written: source.slice(start, position) });
    }
    if (operator !== '\n') continue;
    for (const end of hereDocuments.splice(0))
      while (position < source.length && takeThrough('\n').trim() !== end);
  }
  return tokens;
}
