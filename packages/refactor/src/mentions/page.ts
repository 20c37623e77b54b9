// What a file says to a reader: all of a Markdown file, or the comments of a file of code, with the examples in those.
import { blank, parseCode, type Source, type Span } from '#syntax';

export const MARKDOWN = /\.(md|mdx|markdown|mdoc)$/i;
/** By a file's ending, or by a dot and the language of a fence. */
export const OTHER_LANGUAGE =
  /\.(pyi?|python|go|rs|rust|java|kt|kotlin|rb|ruby|php|cs|csharp|swift|dart|c|cpp)$/i;
const FENCE = /^[ \t>]*(?:[-*] +)?(`{3,}|~{3,})[ \t]*([\w-]*).*\r?\n([^]*?)^[ \t>]*\1/gm;
const EXAMPLE_TAG = /@example\b([^]*?)(?=^[ \t]*@[a-z]+\s|$(?![^]))/gm;
const LANGUAGE = /^(|[cm]?[jt]sx?|javascript|typescript|angular-ts|vue|svelte)$/i;
const FRONT_MATTER = /^\ufeff?---\r?\n[^]*?\n---/;
const HEADING = /^\ufeff?(?:(#+) .*|(?![-*|]|```|~~~)\S.*(?=\r?\n([=-])\2+[ \t]*$))/gm;
/** A full stop, a blank line, or a line that starts an item, a row, a heading, a tag or a fence. */
const END_OF_SENTENCE = /[.!?]\s|\n(?=[ \t]*(?:\r?\n|[-*+] |\d+[.)] |[|#]|@\w+\s|```|~~~))/;
const LONGEST_SENTENCE = 400;

interface Heading extends Span {
  /** The title in the front matter has level 0. */
  level: number;
  text: string;
}

export interface Example extends Span {
  language: string;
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
  /** Each comment, or all of a Markdown file. */
  passages: Span[];
  examples: Example[];
  headings: Heading[];
  endOfFrontMatter: number;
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
    prose +=
      blank(text.slice(prose.length, start)) + text.slice(start, end).replace(signs, (sign) => blank(sign));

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
      language,
      source: LANGUAGE.test(language) && isWanted(body) ? parseExample(path, body, language) : undefined,
    }));
  const frontMatter = FRONT_MATTER.exec(prose)?.[0] ?? '';
  const headings = code ? [] : listHeadings(prose, frontMatter, examples);
  return { path, text, code, prose, passages, examples, headings, endOfFrontMatter: frontMatter.length };
}

export function findExample({ examples }: Pick<Page, 'examples'>, offset: number): Example | undefined {
  return examples.find(({ start, end }) => start <= offset && offset < end);
}

/** The two sides of a place in its sentence, each as one line. */
export function readSentence({ prose }: Page, { start, end }: Span): { before: string; after: string } {
  const earlier = prose.slice(Math.max(0, start - LONGEST_SENTENCE), start).split(END_OF_SENTENCE);
  const later = prose.slice(end, end + LONGEST_SENTENCE).split(END_OF_SENTENCE);
  const unwrap = (side = '') => side.replace(/\s+/g, ' ');
  return { before: unwrap(earlier.at(-1)), after: unwrap(later[0]) };
}

function listHeadings(prose: string, frontMatter: string, examples: Example[]): Heading[] {
  const title = /^title:(.*)/m.exec(frontMatter)?.[1] ?? '';
  const headings = [...prose.matchAll(HEADING)]
    .filter(({ index }) => index >= frontMatter.length && !findExample({ examples }, index))
    .map(({ 0: text, 1: hashes, 2: underline, index: start }) => ({
      start,
      end: start + text.length,
      level: hashes?.length ?? (underline === '=' ? 1 : 2),
      text,
    }));
  return [{ start: 0, end: 0, level: 0, text: title }, ...headings];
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
  const source = parseCode(`${path}.${isComponent ? language : ofScript}`, body);
  // A fence with no language may hold the output of a command.
  const isOutput =
    language === '' && MARKDOWN.test(path) && !/\bimport\b/.test(body) && source?.countErrors();
  return isOutput ? undefined : source;
}
