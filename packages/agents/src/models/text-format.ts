import type { Edit } from './edit';
import { endsThoughts } from './thoughts';
import { MOST_CHARACTERS } from './tools';
import { ToolError } from './workspace';

export const TEXT_FORMAT = `To change a file, write "FILE:" and its path on a line, and then all of its new content between two lines of \`\`\`.
For a small change to a long file, write this under the "FILE:" line instead:
<<<<<<< SEARCH
the lines as they are now
=======
the lines that replace them
>>>>>>> REPLACE`;

export const READ_FORMAT = 'To see a file first, reply with only "READ:" and its path.';

const SEARCH = /^(<{5,}) ?SEARCH/;
const REPLACE = /^(>{5,}) ?REPLACE/;
const FENCE = /^(`{3,})([^`]*)$/;

interface Files {
  /** By name, those that the model has been shown. */
  shown: ReadonlyMap<string, string>;
  /** The text of any file, with LF. One that is not there is empty. */
  read(path: string): string;
}

/** A file as the model is shown it, in the form in which it should write one. Four backticks make all within them plain. */
export function showFile(name: string, text: string): string {
  const looksLikeFormat = text.split('\n').some((line) => SEARCH.test(line) || pathIn(line));
  const longest = (text.match(/^`{3,}/gm) ?? []).reduce(
    (most, run) => Math.max(most, run.length),
    looksLikeFormat ? 3 : 2,
  );
  const fence = '`'.repeat(longest + 1);
  return `FILE: ${name}\n${fence}\n${text.replace(/\n$/, '')}\n${fence}`;
}

/** The edits in a reply. Throws a `ToolError` if it can be read in two ways, or breaks off. */
export function readEdits(reply: string, files: Files, named?: string): Edit[] {
  const lines = reply.split(/\r?\n/);
  const edits: Edit[] = [];
  let path = named;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as string;
    if (SEARCH.test(line)) {
      const { edit, end } = readSearch(lines, at, path, files);
      edits.push(edit);
      at = end;
    } else if (FENCE.test(line)) {
      const { found, end } = readBlock(lines, at, path, files);
      edits.push(...found);
      // More blocks that search may follow for the same file.
      if (!found.some(({ old }) => old)) path = undefined;
      at = end;
    } else if (REPLACE.test(line)) {
      throw new ToolError(`A REPLACE line has no SEARCH line. ${LONGER_MARKS}`);
    } else if (endsThoughts(line)) {
      throw new ToolError('It is not clear which edits were only thoughts. Write the edits again.');
    } else {
      path = pathIn(line) ?? path;
    }
  }
  const muddled = edits.find((edit) => endsThoughts(edit.new ?? '') && !endsThoughts(files.read(edit.path)));
  if (muddled)
    throw new ToolError(`Your thoughts run into the text of ${muddled.path}. Write the edits again.`);
  return edits;
}

export function readRequests(reply: string): string[] {
  return Array.from(reply.matchAll(/^READ: *`?([^`\n]+?)`? *$/gm), ([, path = '']) => path);
}

const LONGER_MARKS = 'If the text has such lines of its own, write 12 signs in each of the three marks.';

function readSearch(
  lines: string[],
  start: number,
  path: string | undefined,
  files: Files,
): { edit: Edit; end: number } {
  const width = SEARCH.exec(lines[start] as string)?.[1]?.length ?? 0;
  // Models miscount the signs, so only marks that are longer on purpose must be as long as the first.
  const isMark = (pattern: RegExp, line: string) =>
    (pattern.exec(line)?.[1]?.length ?? 0) >= (width > 8 ? width : 5);
  const end = lines.findIndex((line, at) => at > start && isMark(REPLACE, line));
  const inner = lines.slice(start + 1, end);
  if (end < 0 || inner.some((line) => isMark(SEARCH, line)))
    throw new ToolError(`A SEARCH block has no REPLACE line. ${LONGER_MARKS}`);
  const rules = inner.flatMap((line, at) => (isMark(/^(=+)\s*$/, line) ? at : []));
  const exact = rules.filter((at) => inner[at]?.trim().length === width);
  const [middle, second] = exact.length > 0 ? exact : rules;
  if (middle === undefined || second !== undefined)
    throw new ToolError(`A SEARCH block must have exactly one line of "=" signs. ${LONGER_MARKS}`);

  const [old = '', fresh = ''] = [inner.slice(0, middle), inner.slice(middle + 1)].map((part) =>
    part.join('\n'),
  );
  const holders = [...files.shown].filter(([, text]) => old && text.includes(old));
  const target = path ?? (holders.length === 1 ? holders[0]?.[0] : undefined);
  if (!target) throw new ToolError('A SEARCH block needs a "FILE:" line above it.');
  if (!old && files.read(target) !== '')
    throw new ToolError(`The SEARCH part for ${target} is empty. Copy the lines that you mean.`);
  return { edit: old ? { path: target, old, new: fresh } : { path: target, new: `${fresh}\n` }, end };
}

/** Small models often leave the "FILE:" line out, or put a fence around the format itself. */
function readBlock(
  lines: string[],
  start: number,
  path: string | undefined,
  files: Files,
): { found: Edit[]; end: number } {
  const width = FENCE.exec(lines[start] as string)?.[1]?.length ?? 0;
  const isFence = (line: string) => (FENCE.exec(line)?.[1]?.length ?? 0) >= width;
  const longer = `Write the file between two lines of ${'`'.repeat(width + 1)}, and no other block of code.`;
  const end = findClosing(lines, start, isFence);
  if (end < 0 && !path && !lines.slice(start).some((line) => pathIn(line) || SEARCH.test(line)))
    return { found: [], end: lines.length };
  if (end < 0) throw new ToolError(`A block of code is not closed. ${longer}`);

  const body = lines.slice(start + 1, end);
  const inside = pathIn(body[0] ?? '');
  const isPlain = path !== undefined && width > 3;
  const hasSearch = body.some((line) => SEARCH.test(line));
  if (!isPlain && (hasSearch || inside)) {
    const old = files.read(path ?? inside ?? '').split('\n');
    const isFormat = hasSearch
      ? REPLACE.test(body.findLast((line) => line.trim()) ?? '') &&
        body.slice(0, 2).some((line) => SEARCH.test(line))
      : (path ?? inside) === inside;
    if (!isFormat || old.some((line) => (hasSearch ? SEARCH.test(line) : pathIn(line))))
      throw new ToolError(`It is not clear whether the block is a file or holds edits. ${longer}`);
    if (hasSearch || FENCE.test(body[1] ?? ''))
      return { found: readEdits(body.join('\n'), files, path), end };
    body.shift();
  }

  const target = path ?? inside ?? likeliest(body, files.shown);
  if (!target) return { found: [], end };
  const old = files.read(target);
  const rest = lines.slice(end + 1);
  const next = rest.findIndex((line) => pathIn(line));
  const hasFences = old.split('\n').some(isFence);
  // A later fence may be the one that ends the file, unless the text of another file has begun.
  const mayGoOn = (hasFences || next < 0 ? rest : rest.slice(0, next)).some(
    (line) => isFence(line) && (path ?? inside ?? hasFences),
  );
  if (mayGoOn) throw new ToolError(`It is not clear where ${target} ends. ${longer}`);
  if (old.length > MOST_CHARACTERS)
    throw new ToolError(`${target} is too long to write whole. Use a SEARCH block.`);
  const text = body.join('\n');
  const endsOpen = old === '' ? text === '' : !old.endsWith('\n');
  return { found: [{ path: target, new: endsOpen ? text : `${text}\n` }], end };
}

/** A fence that names a language opens a block within the block. */
function findClosing(lines: string[], start: number, isFence: (line: string) => boolean): number {
  let depth = 1;
  return lines.findIndex(
    (line, at) => at > start && isFence(line) && (depth += /^`+\s*$/.test(line) ? -1 : 1) === 0,
  );
}

function pathIn(line: string): string | undefined {
  return /^[\s#*/]{0,8}FILE:[\s*`]{0,4}([^*`]*[^\s*`])[\s*`]*$/i.exec(line.slice(0, 500))?.[1];
}

/** A block with no name is a new version of the shown file of which it has the most lines, if that is half of them. */
function likeliest(body: readonly string[], shown: ReadonlyMap<string, string>): string | undefined {
  const squeezed = (line: string) => line.replace(/\s/g, '');
  const written = new Set(body.map(squeezed));
  const shares = [...shown].map(([name, text]) => {
    const own = text.split('\n').flatMap((line) => squeezed(line) || []);
    const isWhole = written.has(own[0] ?? '') || body.length >= own.length;
    return { name, share: isWhole ? own.filter((line) => written.has(line)).length / own.length : 0 };
  });
  return shares.filter(({ share }) => share >= 0.5).sort((a, b) => b.share - a.share)[0]?.name;
}
