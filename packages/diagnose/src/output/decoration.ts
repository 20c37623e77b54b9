// What CI systems and build tools wrap around a tool's own line.

const ANNOTATION = /^::(error|warning)(?: ([^:]*(?::(?!:)[^:]*)*))?::(.*)/;
const MARKED = /^##(?:\[(error|warning)\]|vso\[task\.logissue type=(error|warning)[^\]]*\])(.*)/;
/** MSBuild's number of a project, and the time in a machine-readable report. */
const COUNTER = /^(?:\d{1,3}>(?=\S)|\d{13} )/;
/** Each begins a block whose lines have a prefix that is too common to strip on sight. */
const BLOCKS = [
  { heading: /^ ?> \[[^\]]{1,80}\] RUN /, prefix: /^\d{1,4}\.\d{1,3}(?: |$)/ },
  { heading: /^\S{1,100} [\w:-]{1,40}\$ /, prefix: /^│(?: |$)/ },
];

/** Changes the lines in place. */
export function removeDecoration(lines: string[]): string[] {
  let prefix: RegExp | undefined;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as string;
    const first = line[0] ?? '';
    const mayHavePrefix = first === '│' || (first >= '0' && first <= '9');
    if (mayHavePrefix) prefix ??= BLOCKS.find(({ heading }) => heading.test(lines[index - 1] ?? ''))?.prefix;
    if (prefix?.test(line)) {
      lines[index] = line.replace(prefix, '');
      continue;
    }
    prefix = undefined;
    if (mayHavePrefix) lines[index] = line.replace(COUNTER, '');
    else if (first === ':' || first === '#') lines[index] = withoutAnnotation(line);
  }
  return lines;
}

function withoutAnnotation(line: string): string {
  const [, marked, logged, rest] = MARKED.exec(line) ?? [];
  if (rest !== undefined)
    return /^\S+[:(]\d|\b(?:error|warning)\b/i.test(rest) || /^Process completed/.test(rest)
      ? rest
      : `${marked ?? logged}: ${rest}`;

  const [, level, properties = '', given] = ANNOTATION.exec(line) ?? [];
  if (given === undefined) return line;
  const decode = (text: string) =>
    text.replace(/%(?:25|2C|3A)/g, decodeURIComponent).replace(/(?:%0[AD])+/g, ' ');
  const valueOf = (name: string) => new RegExp(`(?:^|,)${name}=([^,]*)`).exec(properties)?.[1];
  const place = decode(
    [valueOf('file'), valueOf('line'), valueOf('col') ?? valueOf('column')].filter(Boolean).join(':'),
  );
  const message = decode(given).replace(`${place}: `, '');
  const title = valueOf('title') ?? '';
  // oxlint's way to name a rule, which its parser knows.
  if (place && /^[\w@-]+\([\w/-]+\)$/.test(title)) return `${place}: ${level} ${title}: ${message}`;
  const code = /^[\w@/-]+$/.exec(title)?.[0];
  return `${place && `${place}: `}${level}${code && place ? `[${code}]` : ''}: ${message}`;
}
