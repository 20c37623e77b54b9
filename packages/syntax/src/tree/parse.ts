// The only file that knows the parser. It is native, and loads on first use.
import type * as AstGrep from '@ast-grep/napi';
import { Source } from './node';
import { findPythonGrammar } from './python-grammar';

/** Languages whose trees are alike, so that what is learned in one holds in the others. */
export type Family = 'javascript' | 'python';

const GRAMMARS: [RegExp, string][] = [
  [/\.[cm]?ts$/, 'TypeScript'],
  [/\.tsx$/, 'Tsx'],
  [/\.[cm]?jsx?$/, 'JavaScript'],
  [/\.pyi?$/, 'python'],
];
/** A larger file is generated, and is read as one in a language that we have no parser for. */
const LARGEST = 2 ** 20;
/** The grammar takes `load<typeof import('a')>()` for two comparisons. It reads a union of the same length as a type. */
const TYPE_OF_IMPORT = /<typeof(?= import\([^()]*\)>\()/g;

let hasPython = false;

export function familyOf(path: string): Family | undefined {
  const grammar = grammarOf(path);
  if (grammar === undefined) return undefined;
  return grammar === 'python' ? 'python' : 'javascript';
}

/** The native memory of a tree is freed only when the event loop turns, so a loop over many files must yield. */
export function parse(
  path: string,
  text: string,
  { code, extension } = { code: text, extension: '' },
): Source | undefined {
  const grammar = grammarOf(path + extension);
  if (grammar === undefined || text.length > LARGEST) return undefined;
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const parser = require('@ast-grep/napi') as typeof AstGrep;
  if (grammar === 'python' && !hasPython) {
    const python = findPythonGrammar();
    if (!python) return undefined;
    parser.registerDynamicLanguage({ python });
    hasPython = true;
  }
  return new Source(
    path,
    text,
    parser.parse(grammar, code.replace(TYPE_OF_IMPORT, '<|     ')).root(),
    (kind) => parser.kind(grammar, kind) !== 0,
  );
}

function grammarOf(path: string): string | undefined {
  return GRAMMARS.find(([pattern]) => pattern.test(path))?.[1];
}
