// What a file says to a reader: all of a Markdown file, or the comments of a file of code, with the examples in those.
import { parseCode, type Source, type Span } from '#syntax';

export const MARKDOWN = /\.(md|mdx|markdown|mdoc)$/i;
const FENCE = /^[ \t>]*(?:[-*] +)?(`{3,}|~{3,})[ \t]*([\w-]*).*\r?\n([^]*?)^[ \t>]*\1/gm;
const EXAMPLE_TAG = /@example\b([^]*?)(?=^[ \t]*@[a-z]+\s|$(?![^]))/gm;
const LANGUAGE = /^(|[cm]?[jt]sx?|javascript|typescript|angular-ts|vue|svelte)$/i;

export interface Example extends Span {
  /** Its offsets count from the example's start. It is absent for another language. */
  source?: Source;
}

export interface Page {
  path: string;
  text: string;
  /** Absent for Markdown. */
  code?: Source;
  /** The text, with blanks for all code, and for the signs that make a comment or a quotation. */
  prose: string;
  examples: Example[];
}

/** Only the examples that `isWanted` picks are parsed. Gives nothing for any other kind of file. */
export function readPage(
  path: string,
  text: string,
  isWanted: (example: string) => boolean,
): Page | undefined {
  const code = MARKDOWN.test(path) ? undefined : parseCode(path, text);
  if (!code && !MARKDOWN.test(path)) return undefined;
  const passages = code ? listComments(code) : [{ start: 0, end: text.length }];
  const signs = code ? /^[ \t]*(\/\/+|\/\*+|\*(?!\/))|\*\/$/gm : /^[ \t]*>[ \t>]*/gm;
  let prose = '';
  for (const { start, end } of passages)
    prose += blank(text.slice(prose.length, start)) + text.slice(start, end).replace(signs, blank);

  const examples = passages
    .flatMap(({ start, end }) =>
      listExamples(prose.slice(start, end), code !== undefined).map((found) => ({
        ...found,
        start: start + found.start,
      })),
    )
    .map(({ start, body, language }) => ({
      start,
      end: start + body.length,
      source: LANGUAGE.test(language) && isWanted(body) ? parseExample(path, body, language) : undefined,
    }));
  return { path, text, code, prose, examples };
}

/** Line comments that follow one another are one passage. */
function listComments({ root, text }: Source): Span[] {
  const passages: Span[] = [];
  for (const { start, end } of root.findAll('comment')) {
    const last = passages.at(-1);
    const goesOn = last && text.startsWith('//', start) && /^\r?\n[ \t]*$/.test(text.slice(last.end, start));
    if (goesOn) last.end = end;
    else passages.push({ start, end });
  }
  return passages;
}

function listExamples(
  passage: string,
  isComment: boolean,
): { start: number; body: string; language: string }[] {
  const fenced = [...passage.matchAll(FENCE)].map(({ 0: whole, 2: language = '', 3: body = '', index }) => ({
    start: index + whole.indexOf('\n') + 1,
    body,
    language,
  }));
  const tagged = (isComment ? [...passage.matchAll(EXAMPLE_TAG)] : [])
    .filter(([whole]) => !/```|~~~/.test(whole))
    .map(({ 1: body = '', index }) => ({ start: index + '@example'.length, body, language: '' }));
  return [...fenced, ...tagged];
}

function parseExample(path: string, body: string, language: string): Source | undefined {
  const isComponent = /^(vue|svelte)$/.test(language) && body.includes('<script');
  const ofScript = /<\/|\/>/.test(body) ? 'tsx' : 'ts';
  return parseCode(`${path}.${isComponent ? language : ofScript}`, body);
}

function blank(text: string): string {
  return text.replace(/[^\r\n]/g, ' ');
}
