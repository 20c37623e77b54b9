// Reads as much of a file as can be read. What the grammar rejects is masked, at its own offsets.
import { blank, extractScripts, isComponent as isEditableComponent, parse, type Source } from '#syntax';

const FRONTMATTER = /(?<=^\s*---)[^]*?(?=\n---)/;
const NO_MARKUP = /<(script|style)\b[^]*?<\/\1>|^\s*---[^]*?\n---/g;

/** Valid code that the grammar rejects, and the character that can stand for each of its own. */
const GAPS: [RegExp, string][] = [
  [/\b(?:typeof +)?import\(\s*['"][^'"\n]*['"]\s*\)(?=\s*>|(?:\.\w+)+[[<>])/g, '_'],
  [/(?<=\bexport +)type(?= +\*)/g, ' '],
  [/(?<=[<,]\s*)(?:in out|in|out)(?= [A-Z])/g, ' '],
  [/(?<!&)&(?![&=]|#?\w+;)/g, '|'],
];

export interface Parsed {
  /** Absent for a language that has no grammar here. Of a component, it has the scripts. */
  source?: Source;
  isWhole: boolean;
}

export function parseFile(path: string, text: string): Parsed {
  const { code, extension } = isComponent(path) ? extractCode(path, text) : { code: text, extension: '' };
  const source = parse(path, text, { code, extension });
  const errors = source && code.trim() ? source.countErrors() : 0;
  if (!source || errors === 0) return { source, isWhole: source !== undefined };

  const masked = GAPS.reduce(
    (rest, [gap, filler]) => rest.replace(gap, (found) => blank(found, filler)),
    code,
  );
  const second = parse(path, text, { code: masked, extension }) as Source;
  const errorsLeft = second.countErrors();
  return { source: errorsLeft < errors ? second : source, isWhole: errorsLeft === 0 };
}

/** The guard reads Astro's too, which no rule edits. */
export function isComponent(path: string): boolean {
  return isEditableComponent(path) || path.endsWith('.astro');
}

/** A component's text with its scripts and styles blanked. */
export function extractMarkup(text: string): string {
  return text.replace(NO_MARKUP, (found) => blank(found));
}

function extractCode(path: string, text: string): { code: string; extension: string } {
  const { code, extension } = extractScripts(text);
  const frontmatter = path.endsWith('.astro') ? FRONTMATTER.exec(text) : null;
  if (!frontmatter) return { code, extension };
  const { index, 0: body } = frontmatter;
  return { code: blank(text.slice(0, index)) + body + code.slice(index + body.length), extension };
}
