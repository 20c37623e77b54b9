// The scripts of a Vue or Svelte file, read at their own offsets.
import type { Source } from './node';
import { type Family, familyOf, parse } from './parse';

const COMPONENT = /\.(vue|svelte)$/;
const SCRIPT_OR_COMMENT = /<!--[^]*?-->|(<script(?=[\s>])(?:"[^"]*"|'[^']*'|[^>"'])*>)([^]*?)<\/script>/g;

export function codeFamilyOf(path: string): Family | undefined {
  return COMPONENT.test(path) ? 'javascript' : familyOf(path);
}

/** Like `parse`. A component's tree has only its scripts, and its text is the whole file. */
export function parseCode(path: string, text: string): Source | undefined {
  if (!COMPONENT.test(path)) return parse(path, text);
  return parse(path, text, extractScripts(text));
}

export function isComponent(path: string): boolean {
  return COMPONENT.test(path);
}

/** A component's text with all but its scripts blanked, and the extension of a file that could hold that. */
export function extractScripts(text: string): { code: string; extension: string } {
  const scripts = listScripts(text);
  const code = scripts.reduce(
    (before, { start, body }) => before + blank(text.slice(before.length, start)) + body,
    '',
  );
  const isTsx = scripts.some(({ tag }) => /lang=["']?[jt]sx/.test(tag));
  return { code, extension: isTsx ? '.tsx' : '.ts' };
}

/** What a component has beside its scripts. It may use any name that they declare at the top. */
export function markupOf({ path, text }: Source): string {
  return COMPONENT.test(path) ? text.replace(SCRIPT_OR_COMMENT, '') : '';
}

function listScripts(text: string): { tag: string; start: number; body: string }[] {
  return [...text.matchAll(SCRIPT_OR_COMMENT)].flatMap(({ 1: tag, 2: body = '', index }) =>
    tag === undefined ? [] : { tag, start: index + tag.length, body },
  );
}

/** Hides some text, and keeps every offset and line. */
export function blank(text: string, filler = ' '): string {
  return text.replace(/[^\r\n]/g, filler);
}
