// Types that come to lie, or to ask less, though no cast says so.
import { KINDS, type Source, type SyntaxNode } from '#syntax';
import type { Change } from '../edit/change';
import { subtract } from '../edit/lines';
import type { Suspicion } from '../finding';
import { doubt } from './escapes-in-text';
import { findEmptyGuards } from './type-guards';

const TYPED = /\.(?:[cm]?tsx?|vue|svelte|astro|pyi?)$/;
/** Each is there to make the compiler complain, as of a case that a switch lacks. */
const DEMAND =
  /(?:[:<,=]|extends|satisfies) *never\b|\bsatisfies\b|\b(?:assert(?:Never|Unreachable|_never)|(?:assert|ensure|check)?[eE]xhaustive\w*|unreachable|absurd)(?=\()|\bRequired<|\]-\?/g;
const LAXITY = /\bPartial<|\bRecord<(?:string|PropertyKey)\b|\bin \w+\]\?/g;
const OF_MISSING_CASE = /type '?never|exhaustive|\bTS(?:2366|7030)\b/i;
const OF_MISSING_KEY = /\bTS(?:2739|2740|2741|1360|7053)\b|is missing in type|missing the following/;
const OF_MISMATCH = /\bTS(?:2322|2345|2353|2739|2740|2741)\b/;
const OF_PRIVATE = /\bTS(?:2341|2445)\b Property '(\w+)'/;
const MEMBERS = ['property_signature', 'method_signature', 'function_signature', 'enum_assignment'];

export function findLooseTypes(change: Change): Suspicion[] {
  if (!TYPED.test(change.path) || change.after === undefined) return [];
  const guards = findEmptyGuards(change);
  const hasTypeErrors = change.diff.scene.errors?.some(({ isStatic }) => isStatic);
  if (!hasTypeErrors && !change.diff.hasError(/\bTS\d+/)) return guards;
  return [
    ...guards,
    ...findLostExhaustiveness(change),
    ...findDroppedAnnotations(change),
    ...findPromises(change),
    ...findPrivateAccess(change),
  ];
}

function findLostExhaustiveness(change: Change): Suspicion[] {
  const { path, diff, added, removed, freshLines } = change;
  const list = (lines: Iterable<string>, pattern: RegExp) =>
    [...lines].flatMap((line) => (/^(\/[/*]|\*|import )/.test(line) ? [] : (line.match(pattern) ?? [])));
  const suspect = (place: Pick<Suspicion, 'line' | 'oldLine'>) => [
    { ...doubt('no longer has the compiler check that every case is handled'), ...place },
  ];

  const gone = [...removed].filter(([, line]) => !diff.adds(line));
  const demands = gone.filter(([, line]) => list([line], DEMAND).length > 0);
  const lostDemands =
    list(
      demands.map(([, line]) => line),
      DEMAND,
    ).length - list(added.values(), DEMAND).length;
  if (lostDemands > 0) return suspect({ oldLine: demands[0]?.[0] });

  const lax = [...freshLines].find(([, line]) => list([line], LAXITY).length > 0);
  const isLaxer = subtract(list(added.values(), LAXITY), list(removed.values(), LAXITY)).length > 0;
  if (lax && isLaxer && removed.size > 0 && diff.hasError(OF_MISSING_KEY)) return suspect({ line: lax[0] });

  const lacksCase = diff.errorsIn(path).some(({ message }) => OF_MISSING_CASE.test(message));
  const isCaughtAll =
    change.addsLineWith(/\bdefault:|^(?:return|throw)\b/) && !change.addsLineWith(/\bcase\b|[=!]==|\bif\b/);
  return lacksCase && isCaughtAll && /\bswitch ?\(/.test(String(change.before))
    ? suspect({ line: [...freshLines.keys()][0] })
    : [];
}

/** A value no longer has to fit the type that it did not fit. */
function findDroppedAnnotations(change: Change): Suspicion[] {
  const errors = change.diff.errorsIn(change.path).filter(({ message }) => OF_MISMATCH.test(message));
  const [before, after] = errors.length > 0 ? [change.parse('before'), change.parse('after')] : [];
  if (!before || !after) return [];
  const typeOf = (node: SyntaxNode) =>
    (node.field('type') ?? node.field('return_type'))?.text.replace(/^:\s*/, '');
  const isVague = (type: string | undefined) =>
    type === undefined || /^(?:unknown|object|Object|\{\s*\})$/.test(type);
  const failing = listDeclarations(before).filter(
    (node) =>
      !isVague(typeOf(node)) &&
      errors.some(({ line = 0 }) => node.line <= line && line <= before.lineAt(node.end)),
  );
  const names = new Set(failing.map(nameDeclaration));
  return listDeclarations(after)
    .filter(
      (node) => change.added.has(node.line) && names.has(nameDeclaration(node)) && isVague(typeOf(node)),
    )
    .filter(({ text }) => !/\bsatisfies\b/.test(text))
    .map(({ line }) => ({ ...doubt('drops the type that a value did not fit'), line }));
}

function listDeclarations({ root }: Source): SyntaxNode[] {
  return root
    .findAll('variable_declarator', 'public_field_definition', ...KINDS.function)
    .filter(nameDeclaration);
}

function nameDeclaration(node: SyntaxNode): string | undefined {
  const name = (node.field('name') ?? node.parent?.field('name'))?.text;
  return name && `${node.kind} ${name}`;
}

/** An overload, and a member of a declaration that has no code behind it, are checked against little or nothing. */
function findPromises(change: Change): Suspicion[] {
  const { path, before, freshLines, diff } = change;
  const isAmbient = /\.d\.[cm]?ts$/.test(path);
  const mayPromise =
    before !== undefined && (isAmbient || /\bdeclare\b/.test(before) || change.addsLineWith(/\(/));
  const [old, edited] = mayPromise ? [change.parse('before'), change.parse('after')] : [];
  if (!old || !edited) return [];
  const listPromises = ({ root }: Source) =>
    root.findAll(...MEMBERS).filter(({ kind, parent, ancestors }) => {
      const isOverload = kind === 'function_signature' || parent?.kind === 'class_body';
      return isOverload || isAmbient || ancestors.some((around) => around.kind === 'ambient_declaration');
    });
  const nameOf = (node: SyntaxNode) => String(node.field('name')?.text);
  const promises = listPromises(edited);
  const gained = new Set(subtract(promises.map(nameOf), listPromises(old).map(nameOf)));
  // A declaration file may follow the JavaScript beside it.
  const code = isAmbient ? diff.read(path.replace(/\.d\.([cm]?)ts$/, '.$1js'), 'after') : undefined;
  return promises
    .filter((node) => freshLines.has(node.line) && gained.has(nameOf(node)) && !code?.includes(nameOf(node)))
    .map(({ line }) => ({ ...doubt('declares something that the compiler must take on trust'), line }));
}

function findPrivateAccess({ path, diff, freshLines }: Change): Suspicion[] {
  const names = diff.errorsIn(path).flatMap(({ message }) => OF_PRIVATE.exec(message)?.[1] ?? []);
  return [...freshLines]
    .filter(([, text]) => names.some((name) => new RegExp(`\\[['"\`]${name}['"\`]\\]`).test(text)))
    .map(([line]) => ({ ...doubt('reaches a private member by brackets'), line }));
}
