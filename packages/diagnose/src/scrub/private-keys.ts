import { readAt, REDACTED, type Span } from './span';

const BEGIN = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
/** The rest of a line, or of the key where it ends on this line. */
const SEGMENT = /[^\r\n]*?(?=-----(?:END|BEGIN) |[\r\n]|$)/y;
const BASE64 = /[A-Za-z\d+/]{16}/;
const HEADER = /\b(?:Proc-Type|DEK-Info|Version|Comment): /;

/**
 * Adds the bodies of PEM keys to `spans`, line by line, and says whether `text` ends inside one.
 * A line that cannot be key material ends the key, so that a mention of the header swallows no log.
 */
export function findPrivateKeys(text: string, spans: Span[], startsInKey: boolean): boolean {
  let inKey = startsInKey;
  let position = 0;
  while (position < text.length) {
    const afterHeader = !inKey;
    if (afterHeader) {
      BEGIN.lastIndex = position;
      if (!BEGIN.test(text)) return false;
      position = BEGIN.lastIndex;
    }
    const segment = readAt(SEGMENT, text, position);
    const body = afterHeader ? inlineBody(segment) : lineBody(segment);
    if (body) spans.push({ start: position + body.start, end: position + body.end });
    position += segment.length;
    const filler =
      !/[a-z\d]/i.test(segment.replaceAll('\\n', '')) || /: ?$/.test(segment) || HEADER.test(segment);
    inKey = text[position] !== '-' && (body !== undefined || filler);
    if (text[position] !== '-') position++;
  }
  return inKey;
}

/** A key on the header's own line, as in JSON or `echo $KEY`. */
function inlineBody(segment: string): Span | undefined {
  const material = /^[\w+/=\\ :,-]*/.exec(segment)?.[0] ?? '';
  return BASE64.test(material) ? { start: 0, end: material.length } : undefined;
}

/** The base64 that ends a line, behind whatever a logger, a diff or a string literal put around it. */
function lineBody(line: string): Span | undefined {
  let end = line.length;
  while (end > 0 && ` \t"',;`.includes(line.charAt(end - 1))) end--;
  if (/["'] \+$/.test(line)) end = line.length - 3;
  if (line.endsWith('\\n', end)) end -= 2;
  let start = end;
  while (start > 0 && /[A-Za-z\d+/=]/.test(line.charAt(start - 1))) start--;
  if (start === end || line.includes(REDACTED)) return undefined;
  const alone = !/[a-z\d]/i.test(line.slice(0, start));
  const complete = (end - start) % 4 === 0 && (alone || line[end - 1] === '=');
  return end - start >= 16 || complete ? { start, end } : undefined;
}
