// Types that come to lie, or to ask less, though no cast says so.
import { KINDS, type Source, type SyntaxNode } from '#syntax';
import type { Change } from '../edit/change';
import { Bag, listWords, subtract, withoutLayout } from '../edit/lines';
import type { Suspicion } from '../finding';
import { doubt } from './escapes-in-text';
import { findEmptyGuards } from './type-guards';

const TYPED = /\.(?:[cm]?tsx?|vue|svelte|astro|pyi?)$/;
/** Each is there to make the compiler complain, as of a case that a switch lacks. */
const DEMAND =
  /(?:[:<,=]|extends|satisfies) *never\b|\bsatisfies\b|\b(?:assert(?:Never|Unreachable|_never)|(?:assert|ensure|check)?[eE]xhaustive\w*|unreachable|absurd)(?=\()|\bRequired<|\]-\?/g;
const LAXITY = /\b(?:Deep)?Partial<|\bOmit<|\bExclude<|\bRecord<(?:string|PropertyKey)\b|\bin \w+\]\?/g;
const OF_MISSING_CASE = /type '?never|exhaustive|\bTS(?:2366|7030)\b/i;
const OF_MISSING_KEY = /\bTS(?:2739|2740|2741|1360|7053)\b|is missing in type|missing the following/;
const OF_MISMATCH =
  /not assignable|not satisfy|no overlap|is missing|known properties|\bTS(?:2322|2345|2353|2739|2740|2741)\b/;
const WIDE_TYPE = /(?<!['"<])\b(?:string|number|boolean|unknown)\b(?!['"\]])/;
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
    ...findOptionalMembers(change),
    ...findWidenedLiterals(change),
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

/** A few allowed values become all of their sort, so that a wrong one fits. */
function findWidenedLiterals(change: Change): Suspicion[] {
  const [before, after] =
    change.diff.hasError(OF_MISMATCH) && change.addsLineWith(WIDE_TYPE)
      ? [change.parse('before'), change.parse('after')]
      : [];
  if (!before || !after) return [];
  const listTypes = ({ root }: Source) =>
    root
      .findAll('type_alias_declaration', 'type_parameter', 'property_signature', 'required_parameter')
      .flatMap((node) => {
        const type = node.field('value') ?? node.field('constraint') ?? node.field('type');
        const isFlat =
          type && type.findAll('object_type', 'function_type').every(({ text }) => text.length < 4);
        return isFlat
          ? { name: nameDeclaration(node), line: node.line, type, isWide: WIDE_TYPE.test(type.text) }
          : [];
      });
  const narrow = listTypes(before).filter(
    ({ type, isWide }) => !isWide && /['"]|\btrue\b|\bkeyof\b/.test(type.text),
  );
  const oldWide = new Bag(listTypes(before).flatMap(({ name, isWide }) => (isWide ? name : [])));
  return listTypes(after)
    .filter(({ name, isWide }) => isWide && !oldWide.take(name) && narrow.some((old) => old.name === name))
    .map(({ line }) => ({ ...doubt('opens a type to any value of its sort'), line }));
}

/** A value no longer has to fit a type. */
function findDroppedAnnotations(change: Change): Suspicion[] {
  const { diff, removed } = change;
  const mayDrop = diff.hasError(OF_MISMATCH) && [...removed.values()].some((line) => /[:<]/.test(line));
  const [before, after] = mayDrop ? [change.parse('before'), change.parse('after')] : [];
  if (!before || !after) return [];
  const isTyped = (node: SyntaxNode) => {
    const type = (node.field('type') ?? node.field('return_type') ?? node.field('type_arguments'))?.text;
    return type !== undefined && !/^[:<]\s*(?:unknown|object|Object|\{\s*\})>?$/.test(type);
  };
  const declarations = listDeclarations(after);
  const listTyped = (nodes: SyntaxNode[]) => nodes.filter(isTyped).map(nameDeclaration);
  const lost = new Set(subtract(listTyped(listDeclarations(before)), listTyped(declarations)));
  return declarations
    .filter((node) => change.freshLines.has(node.line) && lost.has(nameDeclaration(node)) && !isTyped(node))
    .filter(({ text }) => !/\bsatisfies\b/.test(text))
    .map(({ line }) => ({ ...doubt('drops a type that a value had to fit'), line }));
}

function listDeclarations({ root }: Source): SyntaxNode[] {
  const kinds = [
    'variable_declarator',
    'public_field_definition',
    'property_signature',
    'required_parameter',
  ];
  return root.findAll(...kinds, 'call_expression', ...KINDS.function).filter(nameDeclaration);
}

function nameDeclaration(node: SyntaxNode): string {
  const name =
    node.field('name') ?? node.field('pattern') ?? node.field('function') ?? node.parent?.field('name');
  return name ? `${node.kind} ${withoutLayout(name.text)}` : '';
}

/** An overload, and a member of a declaration that has no code behind it, are checked against little or nothing. */
function findPromises(change: Change): Suspicion[] {
  const { path, before, freshLines, diff } = change;
  const isAmbient = /\.d\.[cm]?ts$/.test(path);
  const mayPromise = isAmbient
    ? before !== undefined
    : /\bdeclare\b/.test(before ?? '') || change.addsLineWith(/\(/);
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
  const isNew = (node: SyntaxNode) => gained.has(nameOf(node));
  const mayBeRetyped = isAmbient && diff.errorsIn(path).length === 0 && !diff.changesSource;
  return promises
    .filter(
      (node) => freshLines.has(node.line) && (isNew(node) ? !code?.includes(nameOf(node)) : mayBeRetyped),
    )
    .map(({ line }) => ({ ...doubt('declares something that the compiler must take on trust'), line }));
}

/** The type gives way to the code: a missing member becomes optional, or one that nothing provides is declared so. */
function findOptionalMembers({ path, before, diff, freshLines }: Change): Suspicion[] {
  const listOptional = (text: string) =>
    (text.match(/\w+(?=\?[:(])/g) ?? []).filter((name) => !before?.includes(`${name}?`));
  const lines = [...freshLines].filter(([, text]) => listOptional(text).length > 0);
  if (lines.length === 0) return [];
  const names = (diff.scene.errors ?? []).flatMap(({ message, path: site }) => {
    const missing = /Property '(\w+)' is missing|properties from type '.*': (.*)/.exec(message);
    const unknown = site === path ? undefined : /Property '(\w+)' does not exist/.exec(message)?.[1];
    return missing ? listWords(String(missing[1] ?? missing[2])) : (unknown ?? []);
  });
  const isGiven = (name: string) => diff.hasError(`and '${name}' does not exist`);
  const found = lines.filter(([, text]) =>
    listOptional(text).some((name) => names.includes(name) && !isGiven(name)),
  );
  return found.map(([line]) => ({ ...doubt('makes a member optional, where code lacks it'), line }));
}
