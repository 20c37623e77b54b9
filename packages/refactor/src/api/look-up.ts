// What two versions of a package declare under a name. Files move in a major version, so only names are compared.
import { keyOf, parse } from '#syntax';
import { listWords, matchWord } from '../code/words';
import type { Declared } from '../model/change';
import type { ChangedFile, Side } from '../model/workspace';
import { type Declaration, findTopOwner, listDeclarations, toDeclared } from './declarations';
import { listMembers } from './members';

/** A name that so many members have says nothing. */
const MOST_NAMESAKES = 3;

const parsed = new WeakMap<ChangedFile, Partial<Record<Side, Declaration[]>>>();

/**
 * Gives nothing if they are the same. A member of one of `owners` goes before an export, and that before any other
 * member. Where the member is gone, its owner is given, with the new types that this names.
 */
export function lookUpChange(
  files: readonly ChangedFile[],
  name: string,
  owners: ReadonlySet<string>,
): Record<Side, Declared[]> | undefined {
  const before = findDeclared(files, 'before', name, owners);
  const after = findDeclared(files, 'after', name, owners);
  const print = (side: Declared[]) => [...new Set(side.map(({ text }) => keyOf(text)))].sort().join();
  if (print(before) === print(after)) return undefined;
  const owner = before[0]?.owner;
  if (after.length > 0 || !owner) return { before, after };
  const holders = findDeclared(files, 'after', owner, new Set());
  return { before, after: [...holders, ...listNewTypes(files, holders)] };
}

/** What a removed member held may be in a type that has come with the change, in the same file. */
function listNewTypes(files: readonly ChangedFile[], quoted: readonly Declared[]): Declared[] {
  const words = new Set(quoted.flatMap(({ text }) => listWords(text)));
  return files
    .filter(({ path }) => path === quoted[0]?.path)
    .flatMap((file) => {
      const known = new Set([...listTops(file, 'before'), ...quoted].map(({ name }) => name));
      return file.before === undefined
        ? []
        : listTops(file, 'after').filter(({ name }) => words.has(name) && !known.has(name));
    })
    .map((declaration) => toDeclared(declaration));
}

function findDeclared(
  files: readonly ChangedFile[],
  side: Side,
  name: string,
  owners: ReadonlySet<string>,
): Declared[] {
  const isNamed = (declaration: Declaration) =>
    declaration.name === name || declaration.exportedAs.includes(name);
  const listHolding = (pattern: RegExp) =>
    files.filter((file) => pattern.test(file[side] ?? '')).flatMap((file) => listTops(file, side));
  const findMembers = (holders: Declaration[]) =>
    holders
      .filter(({ nodes }) => nodes.some(({ text }) => matchWord(name).test(text)))
      .flatMap(listMembers)
      .filter(isNamed);
  // Parsing is dear, and most files that have a word only use it.
  const matchDeclaring = (word: string) =>
    new RegExp(
      `\\b(function|class|interface|type|const|let|var|enum|namespace|as|default) +${matchWord(word).source}`,
    );

  const knownOwners = [...owners]
    .filter((owner) => owner !== name)
    .flatMap((owner) =>
      listHolding(matchDeclaring(owner)).filter((top) => top.name === owner && listMembers(top).length > 0),
    );
  let found = findMembers(knownOwners);
  if (found.length === 0)
    found = listHolding(matchDeclaring(name)).filter((top) => isNamed(top) && top.kind !== 're-export');
  if (found.length === 0 && knownOwners.length === 0 && !(name in Object.prototype)) {
    const members = findMembers(
      listHolding(new RegExp(`${matchWord(name).source}\\??[(<:]|${matchDeclaring(name).source}`)),
    );
    found = new Set(members.map(({ owner }) => owner?.name)).size <= MOST_NAMESAKES ? members : [];
  }
  return found.map(quoteWithExport);
}

/** A default export that has become a named one differs in nothing else. */
function quoteWithExport(declaration: Declaration): Declared {
  const declared = toDeclared(declaration);
  const { name, exportedAs } = findTopOwner(declaration);
  const ways = exportedAs.map((given) => {
    if (given === 'default') return `export default ${name};`;
    return `export { ${given === name ? name : `${name} as ${given}`} };`;
  });
  const isTold = !declaration.owner || exportedAs.includes('default');
  return { ...declared, text: [declared.text, ...(isTold ? ways : [])].join('\n') };
}

function listTops(file: ChangedFile, side: Side): Declaration[] {
  const sides = parsed.get(file) ?? {};
  parsed.set(file, sides);
  if (!sides[side]) {
    const source = parse(file.path, file[side] ?? '');
    sides[side] = source ? listDeclarations(source) : [];
  }
  return sides[side];
}

/** The names that the new version exports and the old one did not. */
export function listNewExports(files: readonly ChangedFile[]): string[] {
  const listNames = (side: Side) =>
    files.flatMap((file) => listTops(file, side)).flatMap(({ exportedAs }) => exportedAs);
  const old = new Set(listNames('before'));
  return [...new Set(listNames('after'))].filter((name) => name.length > 2 && !old.has(name));
}
