// Whether a file says that a program writes it.
const NAMED = /(?:^|\/)(?:_{0,2}generated_{0,2}\/|[^/]+[._](?:generated|gen)\.(?:d\.)?\w+$)/;
const LONGEST_HEADER = 3000;
/** The comments before the first line of code. A generator has the same words, further down. */
const HEADER =
  /^(?:\s+|\/\*[^]*?(?:\*\/|$)|<!--[^]*?-->|"""[^]*?"""|(?:\/\/|#|-- ).*|['"]use \w+['"];?|---\r?\n(?:\w.*\r?\n)*---)*/;
const MARKS = [
  /@generated\b/,
  /^\W*DO NOT (?:EDIT|MODIFY)\b|\bDO NOT EDIT\b/m,
  /\bdo(?: not|n't) (?:manually )?(?:edit|modify)(?: (?:it|this file|manually|by hand|directly)\b|[^\w\n]*$|[.!])/im,
  /\b(?:this file|changes|edits)\b[^.\n]* will be (?:overwritten|lost)\b/i,
  /^\W*(?:(?:this|the)(?: \w+){0,2} (?:is|was|has been) |code |file )?(?:auto\w*[- ]?)?generated(?: (?:by|from|with|using|via|on|at|automatically)\b| (?:file|code)[^\w\n]*(?:$|do)|[^\w\n]*$|[.:,!])/im,
  /^\W*(?:(?:built|compiled) from|output of) \S+\.\w/im,
];
/** What a compiler leaves in its output. */
const COMPILED = /^\/\/# sourceMappingURL=|^Object\.defineProperty\(exports, "__esModule", /m;
const SCAFFOLDED =
  /\b(?:safe to|free to|(?:can|may|should)(?: safely)?) (?:edit|modify|change|customi[sz]e)\b/i;

export function isMarkedGenerated(path: string, text: string): boolean {
  const header = readHeader(text);
  const isCompiled = /\.[cm]?js$/.test(path) && COMPILED.test(text);
  return (
    NAMED.test(path) || isCompiled || (MARKS.some((mark) => mark.test(header)) && !SCAFFOLDED.test(header))
  );
}

export function readHeader(text: string): string {
  const header = HEADER.exec(text.slice(0, LONGEST_HEADER))?.[0] ?? '';
  // The last comment may be about the declaration under it.
  const isOfDeclaration =
    /\*\/\r?\n$/.test(header) && /^(?:export|function|const|class)\b/.test(text.slice(header.length));
  const start = header.lastIndexOf('/**');
  return isOfDeclaration && start >= 0 && !/@generated|DO NOT|[tT]his file/.test(header.slice(start))
    ? header.slice(0, start)
    : header;
}
