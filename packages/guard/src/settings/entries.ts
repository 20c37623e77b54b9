// A file of settings as a flat list, whatever its format.
import { parse as parseJson, type ParseError } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { parseDocument } from 'yaml';
import { withoutBom } from '#disk';
import { linesOf } from '../edit/lines';
import { parseFile } from '../edit/parse';
import { readExportedData, Reference } from './code';

/** The files that a block of a linter's settings is for. */
interface Reach {
  files: string[];
  ignores: string[];
}

/** One value, with the keys that lead to it. The items of a list share their keys. */
export interface Entry {
  keys: string[];
  value: string;
  reach?: Reach;
}

const EVERYWHERE: Reach = { files: [], ignores: [] };
const FILES = ['files', 'include', 'includes'];
const IGNORES = ['ignores', 'excludedFiles'];

/** Gives nothing for a file that cannot be read. */
export function readEntries(path: string, given: string, { hasBlocks = false } = {}): Entry[] | undefined {
  const data = readData(path, given);
  return data === undefined ? undefined : flatten(data, [], hasBlocks ? EVERYWHERE : undefined);
}

function readData(path: string, given: string): unknown {
  const text = withoutBom(given);
  if (!text.trim()) return [];
  const { source, isWhole } = parseFile(path, text);
  if (source) return isWhole && /\bexports?\b/.test(text) ? readExportedData(source) : undefined;
  if (path.endsWith('ignore')) return { ignorePatterns: linesOf(text).filter((line) => /^[^#]/.test(line)) };
  if (path.endsWith('.toml')) return ofToml(text);
  if (/\.(ini|cfg)$|\.(flake8|coveragerc|pylintrc|editorconfig)$/.test(path)) return ofIni(text);
  if (/\.jsonc?$/.test(path) || /^\s*(\{|\/\/)/.test(text)) {
    const errors: ParseError[] = [];
    const data: unknown = parseJson(text, errors, { allowTrailingComma: true });
    return errors.length > 0 ? undefined : data;
  }
  const document = parseDocument(text);
  const data: unknown = document.errors.length === 0 ? document.toJS() : undefined;
  return /(\.ya?ml|rc)$/.test(path) && data && typeof data === 'object' ? data : undefined;
}

function flatten(data: unknown, keys: string[], reach?: Reach): Entry[] {
  // To select no rules is not the same as to leave the defaults.
  if (Array.isArray(data) && data.length === 0 && keys.at(-1) === 'select')
    return [{ keys, value: '', reach }];
  if (Array.isArray(data)) return data.flatMap((item) => flatten(item, keys, reach));
  // A shared configuration is spread into a list, or passed to a function that joins them.
  if (data instanceof Reference)
    return [{ keys: keys.length > 0 ? keys : ['extends'], value: data.name, reach }];
  if (typeof data !== 'object' || data === null)
    return keys.length > 0 ? [{ keys, value: String(data), reach }] : [];

  const block = new Map<string, unknown>(Object.entries(data));
  const take = (names: string[]) =>
    names.flatMap((name) => {
      const values = [block.get(name) ?? []].flat(Infinity);
      if (!values.every((value) => typeof value === 'string')) return [];
      block.delete(name);
      return values;
    });
  const isBlock =
    reach !== undefined &&
    /^(?:eslintConfig\.?)?(?:overrides)?$/.test(keys.join('.')) &&
    block.size > 1 &&
    [...block.keys()].some((key) => !/^(?:name|ignores)$/.test(key));
  const found = isBlock ? { files: take(FILES), ignores: take(IGNORES) } : undefined;
  const inner = found && found.files.length + found.ignores.length > 0 ? found : reach;
  return [...block].flatMap(([key, value]) => flatten(value, key === '...' ? keys : [...keys, key], inner));
}

function ofToml(text: string): unknown {
  try {
    return parseToml(text, { integersAsBigInt: 'asNeeded' });
  } catch {
    return undefined;
  }
}

function ofIni(text: string): unknown[] {
  const entries: unknown[] = [];
  let table: string[] = [];
  let keys: string[] = [];
  for (const line of text.split('\n').map((raw) => raw.replace(/(^|\s)[#;].*/, '').trim())) {
    const heading = /^\[+([^\]"',]+)\]+$/.exec(line)?.[1];
    if (heading) {
      table = heading.split(/[.:]/);
      continue;
    }
    const [, key, rest = line] = /^["']?([\w./*-]+)["']?\s*=(?!=)(.*)/.exec(line) ?? [];
    if (key) keys = [...table, key];
    const values = rest.split(',').map((value) => value.replace(/^[\s["']+|[\s\]"']+$/g, ''));
    entries.push(keys.reduceRight<unknown>((inner, name) => ({ [name]: inner }), values.filter(Boolean)));
  }
  return entries;
}
