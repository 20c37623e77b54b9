import { basename } from 'node:path';

const VERSION = 1;
const PLAIN = /^(?:[\w@][\w./@-]*|\[[\w./@",-]*\])$/;

/** One small lesson, as its Markdown file has it. */
export interface Instinct {
  id: string;
  trigger: string;
  /** What it had when the file was written. Use moves it from there. */
  confidence: number;
  title: string;
  /** The whole Action section. A `diff` or `sh` block in it is what gets replayed. */
  action: string;
  evidence: string[];
  /** Every other field, known to us or not. */
  fields: Record<string, string>;
}

export function renderInstinct({
  id,
  trigger,
  confidence,
  title,
  action,
  evidence,
  fields,
}: Instinct): string {
  const rest = Object.entries({ ...fields, version: String(VERSION) }).map(
    ([key, value]) => `${key}: ${PLAIN.test(value) ? value : JSON.stringify(value)}`,
  );
  const head = [`id: ${id}`, `trigger: ${JSON.stringify(trigger)}`, `confidence: ${confidence}`, ...rest];
  return [
    '---',
    ...head,
    '---',
    '',
    `# ${title}`,
    '',
    '## Action',
    '',
    action,
    '',
    '## Evidence',
    '',
    ...evidence.map((line) => `- ${line}`),
    '',
  ].join('\n');
}

/** The front matter is read line by line, since few such files are valid YAML. Throws if it is no instinct. */
export function parseInstinct(stored: string, file: string): Instinct {
  const text = stored.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const [whole, head] = /^(?:\s*#.*\n)*\s*---[ \t]*\n([^]*?)\n---[ \t]*(?:\n|$)/.exec(text) ?? [];
  if (whole === undefined) throw new Error(`${file}:1: it has no fields between two lines of "---".`);
  const pairs = (head ?? '')
    .replace(/: *[>|][-+]?\n/g, ':\n')
    .replace(/\n[ \t]+(?=\S)/g, ' ')
    .split('\n')
    .flatMap((line) => {
      const [, key, value = ''] = /^\s*([\w-]+)\s*:(.*)$/.exec(line) ?? [];
      return key ? [[key, unquoted(value.trim())] as const] : [];
    });
  const {
    id = basename(file).replace(/\.\w+$/, ''),
    trigger = '',
    confidence = '0.5',
    version = '1',
    ...fields
  } = Object.fromEntries(pairs);
  const lineOf = (key: string) =>
    text.slice(0, text.search(new RegExp(`^\\s*${key}\\s*:`, 'm')) + 1).split('\n').length;
  if (version !== String(VERSION))
    throw new Error(
      `${file}:${lineOf('version')}: it has format version ${version}, and this nx-knack reads version ${VERSION}. Upgrade nx-knack.`,
    );
  if (!/^[A-Za-z\d][\w.-]{0,127}$/.test(id) || id.includes('..'))
    throw new Error(
      `${file}:${lineOf('id')}: "${id}" cannot be an id. Use letters, digits, ".", "_" and "-".`,
    );
  if (!trigger) throw new Error(`${file}:1: it has no "trigger".`);
  const share = Number(confidence.replace(/%$/, '').replace(',', '.') || NaN);
  if (!(share >= 0 && share <= 100))
    throw new Error(
      `${file}:${lineOf('confidence')}: "confidence" must be a number from 0 to 1, not "${confidence}".`,
    );

  const { title = id, ...sections } = sectionsOf(text.slice(whole.length));
  const evidence = (sections.evidence ?? '')
    .split('\n')
    .flatMap((line) => line.replace(/^\s*[-*] /, '').trim() || []);
  return {
    id,
    trigger,
    confidence: share > 1 || confidence.endsWith('%') ? share / 100 : share,
    title,
    action: sections.action ?? sections[''] ?? '',
    evidence,
    fields,
  };
}

/** The files that it cites, from the top of the working tree. */
export function filesOf({ fields }: Instinct): string[] {
  return Array.from(
    (fields.files ?? '').matchAll(/"((?:\\.|[^"\\])*)"|([^\s,[\]"]+)/g),
    ([, quoted, bare]) => quoted ?? bare ?? '',
  );
}

/** A fence that nothing in the text can close. */
export function fenced(language: string, text: string): string {
  const fence = '`'.repeat(Math.max(2, ...(text.match(/`{3,}/g) ?? []).map((run) => run.length)) + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

export function blockIn(action: string, language: string): string | undefined {
  return new RegExp(`^(\`{3,})${language}[ \\t]*\\n([^]*?)\\n\\1[ \\t]*$`, 'm').exec(action)?.[2];
}

function unquoted(value: string): string {
  const [, double, single] =
    /^("(?:\\.|[^"\\])*")\s*(?:#.*)?$|^'((?:''|[^'])*)'\s*(?:#.*)?$/.exec(value) ?? [];
  try {
    return double
      ? (JSON.parse(double) as string)
      : (single?.replaceAll("''", "'") ?? value.replace(/\s+#.*/, ''));
  } catch {
    return double?.slice(1, -1) ?? value;
  }
}

/** By heading in lower case, with the text before any under ''. A heading in a fence is none. */
function sectionsOf(body: string): Record<string, string> {
  const sections: Record<string, string> = {};
  let name = '';
  let fence: string | undefined;
  for (const line of body.split('\n')) {
    const [, marks, heading = ''] = (!fence && /^(#{1,2})\s+(.*)/.exec(line)) || [];
    if (marks === '#' && !sections.title) sections.title = heading.trim();
    else if (marks === '##' && /^(action|evidence)$/i.test(heading.trim()))
      name = heading.trim().toLowerCase();
    else sections[name] = `${sections[name] ?? ''}${line}\n`;
    const ticks = /^`{3,}/.exec(line)?.[0];
    if (ticks) fence = !fence ? ticks : line.trim() === fence ? undefined : fence;
  }
  return Object.fromEntries(Object.entries(sections).map(([key, text]) => [key, text.trim()]));
}
