/* eslint-disable no-control-regex -- colour codes may stand between a name and its value */
import { isSecretName } from './secret-names';
import { type Finder, lineBefore, readAt, REDACTED, type Span } from './span';

/** The end of a name that may be secret. Only these places get a closer look. */
const NAME_END =
  /(?:pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?|auth(?:orization)?|cookie|_pat|_dsn)(?:\d{1,4}|[_-][a-z\d]{1,10})?(?=["'\\\]\x1b>]|[ \t]{0,40}[:=]| [^\s-])/gi;
const SEPARATOR =
  /(?:\\?["']\]?)?(?:\x1b\[[\d;]{0,20}m){0,3}[ \t]{0,40}(?:=>|:=|: ?(?:str|string) = |=(?!=)|:(?!:))(?:[ \t]|\x1b\[[\d;]{0,20}m){0,40}/y;
const QUOTED = /\\"(?:[^\\\r\n]|\\[^"\r\n])*\\"|"(?:[^"\\\r\n]|\\[^\r\n])*"|'[^'\r\n]*'|`[^`\r\n]*`/y;
const BARE = /(?:[^\s"'`\\\x1b&;,]|[&;,](?![\w.-]{1,40}[=:]|[\s"'`&]|$))+/y;
const HEADER_VALUE = /(?:[^\r\n"'`\\\x1b]|(?<==)"[^\s"]*")+/y;
const SCHEME = /(?:bearer|basic|token|digest|negotiate|apikey) +/iy;
const ELEMENT = />[^<\r\n]{1,400}<\//y;

const PLACEHOLDER = /^(?:\$[A-Za-z_]\w*$|\$[{(]|\{\{|%\w+%?$|<[\w -]+>?$|\{\w*\}$|[*.…x]+$|\[REDACTED\])/;
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|string|str|number|int|bool|boolean|any|unknown|bytes|object|required|optional|missing|invalid|expired|denied|failed|ok|not|read|write|include|omit|same-origin|inherit|await|new)$/i;
const EXPRESSION = /^(?:[[{(]|[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*[([<])/;
const MEMBER = /^[A-Za-z_$][A-Za-z_$]*(?:\??\.[A-Za-z_$][A-Za-z_$]*\d{0,2})+!?$/;
const PATH = /^(?:\.{1,2}|~)\/|^\/[a-z]+\/[\w./-]*$/;
const PROSE =
  /^(?:to|is|or|and|the|a|an|for|flag|option|argument|must|was|with|when|if|in|as|can|cannot|requires|instead)$/;

/** Values given to secret names: `A=b`, `"a": "b"`, `a: b`, `--a b`, `<a>b</a>` and HTTP headers. */
export const findAssignments: Finder = (text, spans) => {
  NAME_END.lastIndex = 0;
  while (NAME_END.test(text)) {
    const end = NAME_END.lastIndex;
    const separator = readAt(SEPARATOR, text, end);
    let start = end;
    while (start > 0 && end - start < 100 && isNameCharacter(text.charCodeAt(start - 1))) start--;
    const name = text.slice(start, end).replace(/^[\d;]+m/, '');
    if (!separator && !name.startsWith('--') && text[start - 1] !== '<') continue;
    if (!isSecretName(name)) continue;

    const before = lineBefore(text, start, 60);
    const value = separator
      ? assignedValue(text, end + separator.length, { name, separator, before })
      : unassignedValue(text, end, name);
    if (value?.secret) spans.push(value);
    // Reading a long value once keeps the scan linear.
    if (value && (value.secret || value.end - value.start > 200)) NAME_END.lastIndex = value.end;
  }
};

interface Value extends Span {
  secret: boolean;
}

interface Assignment {
  name: string;
  separator: string;
  before: string;
}

function assignedValue(text: string, start: number, assignment: Assignment): Value | undefined {
  const { name, separator, before } = assignment;
  // `Unexpected token: '}'` is a sentence that happens to end in a secret name.
  const inSentence =
    /^[a-z]+$/i.test(name) && separator.startsWith(':') && /[a-z] $/i.test(before) && !/^pass/i.test(name);
  const quoted = quotedValue(text, start);
  if (quoted) {
    const content = text.slice(quoted.start, quoted.end);
    return { ...quoted, secret: quoted.secret && (!inSentence || looksRandom(content)) };
  }
  if (/(?:authorization|cookie)$/i.test(name) && separator.includes(':'))
    return headerValue(text, start, name);

  const value = bareValue(text, /["']/.test(text[start] ?? '') ? start + 1 : start);
  if (!value?.secret) return value;
  const content = text.slice(value.start, value.end);
  const variable = /^[A-Z\d_]+$/.test(name);
  if (value.start > start) return { ...value, secret: looksRandom(content) };
  if (separator === '=') {
    const argument = /(?:\(|, )$/.test(before) && /^[a-z_]+$/i.test(content);
    return { ...value, secret: !argument && (variable || !MEMBER.test(content)) };
  }
  if (MEMBER.test(content) || (/^\d+(?:[:.]\d+)*:?$/.test(content) && !/^[ \t]*$/.test(before)))
    return { ...value, secret: false };
  if (separator === ':' || inSentence) return { ...value, secret: looksRandom(content) };
  const wholeLine = /^[ \t+-]*$/.test(before) && /^[\r\n]?$/.test(text[value.end] ?? '');
  const identifier = /^[a-z_$]+$/i.test(content);
  const setting = wholeLine && (variable || (separator.includes(':') && /^[a-z]+$/.test(content)));
  return { ...value, secret: identifier ? setting : content.length >= 6 || wholeLine };
}

/** The value after a flag, or inside an XML element. */
function unassignedValue(text: string, end: number, name: string): Value | undefined {
  if (!name.startsWith('--')) {
    const element = readAt(ELEMENT, text, end);
    const closed = element !== '' && text.startsWith(name, end + element.length);
    const secret = closed && !PLACEHOLDER.test(element.slice(1, -2));
    return secret ? { start: end + 1, end: end + element.length - 2, secret } : undefined;
  }
  if (text[end] !== ' ') return undefined;
  const value = quotedValue(text, end + 1) ?? bareValue(text, end + 1);
  if (!value) return undefined;
  const content = text.slice(value.start, value.end);
  return { ...value, secret: value.secret && !PROSE.test(content) && !/^[A-Z_]{3,12}$/.test(content) };
}

function headerValue(text: string, from: number, name: string): Value | undefined {
  const scheme = readAt(SCHEME, text, from);
  const start = from + scheme.length;
  const cookie = /cookie$/i.test(name);
  const content = readAt(cookie || /^digest/i.test(scheme) ? HEADER_VALUE : BARE, text, start).trimEnd();
  const secret = cookie ? /^[\w.-]+=/.test(content) : scheme !== '' || looksRandom(content);
  return content
    ? { start, end: start + content.length, secret: secret && !PLACEHOLDER.test(content) }
    : undefined;
}

function quotedValue(text: string, start: number): Value | undefined {
  const quoted = readAt(QUOTED, text, start);
  if (!quoted) return undefined;
  const quote = quoted.startsWith('\\') ? 2 : 1;
  const scheme = readAt(SCHEME, text, start + quote);
  const content = quoted.slice(quote + scheme.length, -quote);
  // In `prompt("Password: ", "x")` the quote closes a string; it opens none.
  const secret = /[\p{L}\d]/u.test(content) && !/^[\s),;]/.test(content) && !isPublic(content);
  return { start: start + quote + scheme.length, end: start + quoted.length - quote, secret };
}

function bareValue(text: string, start: number): Value | undefined {
  const word = readAt(BARE, text, start);
  let length = word.length;
  while (length > 0 && ')]}>.'.includes(word.charAt(length - 1))) length--;
  if (length === 0) return undefined;
  const content = word.slice(0, length);
  const secret =
    !word.startsWith(REDACTED) && /[a-z\d]/i.test(content) && !isPublic(content) && !EXPRESSION.test(content);
  return { start, end: start + length, secret };
}

function isPublic(value: string): boolean {
  return value.length < 200 && (PLACEHOLDER.test(value) || KEYWORD.test(value) || PATH.test(value));
}

function looksRandom(value: string): boolean {
  return value.length >= 8 && /\d/.test(value) && /[a-z]/i.test(value) && !/\s|\.\w+:\d/.test(value);
}

function isNameCharacter(code: number): boolean {
  const letter = code | 32;
  return (letter >= 97 && letter <= 122) || (code >= 48 && code <= 57) || code === 95 || code === 45;
}
