// A file of settings as a flat list, whatever its format.
import { parse as parseJson, type ParseError } from 'jsonc-parser';
import { parseDocument } from 'yaml';
import { argumentsOf, isCall, isLiteral, namesOf, parse, stringOf, type SyntaxNode, unwrap } from '#syntax';

/** One value, with the keys that lead to it. The items of a list share their keys. */
export interface Entry {
  keys: string[];
  value: string;
}

/** Gives nothing for a file that cannot be read. */
export function readEntries(path: string, given: string): Entry[] | undefined {
  const text = given.replace(/^\ufeff/, '');
  if (!text.trim()) return [];
  const source = parse(path, text);
  if (source)
    return source.countErrors() > 0 || !/[{[]/.test(text)
      ? undefined
      : source.root.named.flatMap((node) => ofCode(node, []));
  if (/\.(toml|ini|cfg)$|\.(flake8|coveragerc|pylintrc|editorconfig)$/.test(path)) return ofIni(text);
  if (/\.jsonc?$/.test(path) || /^\s*(\{|\/\/)/.test(text)) {
    const errors: ParseError[] = [];
    const data: unknown = parseJson(text, errors, { allowTrailingComma: true });
    return errors.length > 0 ? undefined : ofData(data, []);
  }
  const document = parseDocument(text);
  const data: unknown = document.errors.length === 0 ? document.toJS() : undefined;
  return /(\.ya?ml|rc)$/.test(path) && data && typeof data === 'object' ? ofData(data, []) : undefined;
}

function ofData(data: unknown, keys: string[]): Entry[] {
  if (Array.isArray(data)) return data.flatMap((item) => ofData(item, keys));
  if (typeof data !== 'object' || data === null) return [{ keys, value: String(data) }];
  return Object.entries(data).flatMap(([key, value]) => ofData(value, [...keys, key]));
}

function ofCode(given: SyntaxNode, keys: string[]): Entry[] {
  const node = unwrap(given);
  const { kind, named } = node;
  if (kind === 'import_statement') return [];
  if (kind === 'pair') {
    const [key, value] = named as [SyntaxNode, SyntaxNode];
    return ofCode(value, [...keys, stringOf(key) ?? key.text]);
  }
  if (isLiteral(node)) return keys.length > 0 ? [{ keys, value: stringOf(node) ?? node.text }] : [];
  if (isCall(node) && namesOf(node).at(-1) === 'globalIgnores')
    return argumentsOf(node).flatMap((one) => ofCode(one, ['ignores']));

  // A shared configuration is spread into a list, or passed to a function that joins them.
  const isItem = /^(array|arguments|object)$/.test(given.parent?.kind ?? '');
  const isName =
    /^(identifier|member_expression|subscript_expression|spread_element)$/.test(kind) &&
    !/[{(]/.test(node.text);
  const value = node.text.replace(/^\.\.\./, '').replaceAll('"', "'");
  if (isName && keys.length === 0) return isItem ? [{ keys: ['extends'], value }] : [];
  if (isName || /^(unary|binary|ternary)_expression$/.test(kind))
    return keys.length > 0 ? [{ keys, value }] : [];
  return (isCall(node) ? named.slice(1) : named).flatMap((child) => ofCode(child, keys));
}

function ofIni(text: string): Entry[] {
  const entries: Entry[] = [];
  let table: string[] = [];
  let keys: string[] = [];
  for (const line of text.split('\n').map((one) => one.replace(/(^|\s)[#;].*/, '').trim())) {
    const heading = /^\[+([^\]"',]+)\]+$/.exec(line)?.[1];
    if (heading) {
      table = heading.split(/[.:]/);
      continue;
    }
    const [, key, rest = line] = /^["']?([\w./*-]+)["']?\s*=(?!=)(.*)/.exec(line) ?? [];
    if (key) keys = [...table, key];
    const values = rest.split(',').map((value) => value.replace(/^[\s["']+|[\s\]"']+$/g, ''));
    entries.push(...values.filter(Boolean).map((value) => ({ keys, value })));
  }
  return entries;
}
