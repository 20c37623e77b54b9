// How the declarations of some names differ between two versions. Files move in a major version, so names are compared.
import { posix } from 'node:path';

const CHARACTERS = 2500;
const MOST_LINES = 8;
const MOST_OF_A_SIDE = 4;
const DECLARATION_CHARACTERS = 400;

export function isTypes(path: string): boolean {
  return /\.d\.[cm]?ts$/.test(path) && !/(^|\/)(node_modules|ts\d\.\d)\//.test(path);
}

/** Lines that start with "-" are of the old version alone, and those with "+" of the new. */
export function compareDeclarations(
  oldFiles: ReadonlyMap<string, string>,
  newFiles: ReadonlyMap<string, string>,
  names: readonly string[],
): string {
  const oldTypes = listPublicTypes(oldFiles);
  const newTypes = listPublicTypes(newFiles);
  let shown = '';
  for (const name of names) {
    const oldDeclarations = declarationsOf(name, oldTypes);
    const newDeclarations = declarationsOf(name, newTypes);
    const removed = listMissing(oldDeclarations, newDeclarations).map((declaration) => `- ${declaration}\n`);
    const added = listMissing(newDeclarations, oldDeclarations).map((declaration) => `+ ${declaration}\n`);
    for (const line of [...removed, ...added]) if (shown.length + line.length <= CHARACTERS) shown += line;
  }
  return shown.trimEnd();
}

function listMissing(declarations: ReadonlySet<string>, counterparts: ReadonlySet<string>): string[] {
  return [...declarations].filter((declaration) => !counterparts.has(declaration)).slice(0, MOST_OF_A_SIDE);
}

/** Those that the package's main entry leads to, as it may ship another major version too. Without an entry, all. */
function listPublicTypes(files: ReadonlyMap<string, string>): string[] {
  const find = (path: string) => {
    const stem = posix.normalize(path).replace(/(\.d)?\.[cm]?[jt]s$/, '');
    return ['.d.ts', '.d.cts', '.d.mts', '/index.d.ts']
      .map((end) => stem + end)
      .find((candidate) => files.has(candidate));
  };
  const entry = find(
    /"(?:types|typings)":\s*"([^"]+)"/.exec(files.get('package.json') ?? '')?.[1] ?? 'index',
  );
  const reached = new Set(entry ? [entry] : [...files.keys()].filter(isTypes));
  for (const path of reached) {
    for (const [, target = ''] of (files.get(path) ?? '').matchAll(
      /(?:from |import\(|path=)["'](\.[^"']*|[^"']*\.d\.ts)["']/g,
    )) {
      const next = find(posix.join(posix.dirname(path), target));
      if (next) reached.add(next);
    }
  }
  return [...reached].map((path) => files.get(path) ?? '');
}

function declarationsOf(name: string, texts: readonly string[]): Set<string> {
  const word = name.replaceAll('$', '\\$');
  const start = new RegExp(
    `^[ \\t]*(?:(?:export|declare|default|abstract|readonly|static) )*(?:(?:function|class|interface|type|const|let|var|enum|namespace) ${word}(?![\\w$])|${word}\\??[(<:]).*`,
    'gm',
  );
  const found = new Set<string>();
  for (const text of texts.filter((candidate) => candidate.includes(name))) {
    for (const { index } of text.matchAll(start)) {
      const comment = /\/\*\*((?:(?!\/\*\*)[^])*)\*\/\s*$/.exec(
        text.slice(Math.max(0, index - 600), index),
      )?.[1];
      const advice = comment && /@deprecated.*/.exec(comment)?.[0];
      const whole = `${advice ? `/** ${advice.trim()} */ ` : ''}${signatureAt(text, index)}`;
      found.add(whole.replace(/\b(export |declare )/g, '').slice(0, DECLARATION_CHARACTERS));
    }
  }
  return found;
}

/** Up to the line that closes its round brackets. */
function signatureAt(text: string, index: number): string {
  let signature = '';
  for (const line of text.slice(index, index + 2000).split('\n', MOST_LINES)) {
    signature += ` ${line.trim()}`;
    if (signature.split('(').length <= signature.split(')').length) break;
  }
  return signature.trim();
}
