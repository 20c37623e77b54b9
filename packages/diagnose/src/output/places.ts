import type { Diagnostic } from '../diagnosis';

export type ErrorPlace = Pick<Diagnostic, 'file' | 'line' | 'column'>;

/** A path with an extension, or a well-known file without one. Routers put a folder's name in brackets. */
export const FILE = String.raw`(?:\/?[A-Za-z]:)?[^\s:()'"<>|,=\x60─-╿]{0,240}(?:(?<=\/)\([\w.-]{1,40}\)\/[^\s:()'"<>|,=\x60]{0,120}){0,3}(?:\.[A-Za-z][\w+]{0,9}|Makefile|Dockerfile)`;

const PLACE = new RegExp(
  String.raw`(?:^|[\s('"]|[─-]\[)(?:file:\/\/)?(${FILE})(?::(\d+)(?::(\d+))?|\((\d+)(?:, ?(\d+))?\)|"?,? (?:on )?line (\d+)|"? (\d+):(\d+))`,
);
const SERVED =
  /(?<=[\s(])(?:https?:\/\/(?:localhost|127\.0\.0\.1):\d+|webpack(?:-internal)?:\/\/[^/\s]*)\/(?:\S{0,80}\?p=)?/;
const NAMED_FILE = new RegExp(
  String.raw`(?:imported (?:by|from)|["'] from) ["'](${FILE})["']|\n[-*•] (${FILE}): `,
);
const FOREIGN =
  /node_modules|(?:site|dist)-packages|\/lib\/python|^\/(?:usr\/(?:local\/)?(?:go|lib|share|include)|rustc)\/|\/go\/(?:pkg|src\/(?:runtime|testing))\/|\/gems\/|\.cargo\/|^<|^node:/;
const FOREIGN_FRAME =
  /node:|^at (?:app\/\/)?(?:java|jdk|sun|org\.(?:junit|opentest4j|apache|gradle)|junit|kotlin)\b/;
const FRAME =
  /^(?:at .*(?:\d\)?|[>)])(?: \{)?$|❯ .*:\d+$|from \S+:\d+|File ".*", line \d|# \S+:\d+|#\d+ |› .*:\d+\)?$|stack ?(?:trace|backtrace|traceback):|Require stack:|\.\.\. \d+ more)/i;
const EXCERPT = /^(?:>? ?\d+ *[|│┃]|\d+: |[|│┃╵╷·:](?: |$)|[\^~]+$|[-=─━⎯_*]{4,})/;

export function place(file: string | undefined, line?: string, column?: string): ErrorPlace {
  return {
    file: file?.replace(/^(?:(?:file:\/\/)?\/(?=[A-Za-z]:)|file:\/\/|\.\/|\[(?!.*\]))/, ''),
    line: line ? Number(line) : undefined,
    column: column ? Number(column) : undefined,
  };
}

/** The first `file:line` in a text, in any of the usual notations. */
export function placeIn(text: string): ErrorPlace | undefined {
  const match = /\d/.test(text) ? PLACE.exec(text) : null;
  if (!match || (/\.(?:com|org|net|io|local)$/.test(match[1] ?? '') && !match[3])) return undefined;
  return place(match[1], match[2] ?? match[4] ?? match[6] ?? match[7], match[3] ?? match[5] ?? match[8]);
}

/** The first place in the project's own code: a frame inside a dependency is not where to look. */
export function ownPlace(lines: string[]): ErrorPlace | undefined {
  for (const line of lines) {
    const found =
      FOREIGN_FRAME.test(line) || line.includes('node_modules') ? undefined : placeIn(withoutServer(line));
    if (found && !FOREIGN.test(found.file ?? '')) return found;
  }
  return undefined;
}

/** In a browser's stack a file is a URL of the development server. */
function withoutServer(frame: string): string {
  return frame.includes('://') ? frame.replace(SERVED, '').replace(/\?[\w=&.-]*(?=:\d)/, '') : frame;
}

/** The file that a message says holds the faulty import, or that it lists first. */
export function fileNamedIn(message: string): ErrorPlace | undefined {
  const [, importer, listed] = NAMED_FILE.exec(message) ?? [];
  const file = importer ?? listed;
  return file?.includes('/') && !FOREIGN.test(file) ? place(file) : undefined;
}

export function isFrame(text: string): boolean {
  return FRAME.test(text);
}

/** Whether a line quotes or underlines source code, or only draws. */
export function isExcerpt(text: string): boolean {
  return EXCERPT.test(text);
}

/** Splits an error's lines into its words and the place that its stack points to. */
export function readErrorBlock(block: string[]): ErrorPlace & { message: string } {
  const end = block.findIndex((text) => isFrame(text) || /^>? ?\d+ *[|│]/.test(text));
  const words = end < 0 ? block : block.slice(0, end);
  return {
    message: words.slice(0, 100).join('\n'),
    ...(ownPlace(block.slice(words.length).filter(isFrame)) ?? fileNamedIn(words.join('\n'))),
  };
}

/** The `ENOENT` or `TypeError` that a message starts with. */
export function errorCode(message: string): string | undefined {
  const match = /^(?:[\w$]+\.)*(\w*(?:Error|Exception))\b(?: \[([A-Z_]+)\])?(?:: (E[A-Z]{3,})\b)?/.exec(
    message,
  );
  const code = match?.[3] ?? match?.[2] ?? match?.[1];
  return code === 'Error' ? undefined : code;
}
