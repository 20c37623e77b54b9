// Ways around the type checker.
import { isCall, namesOf, type Source, stringOf, type SyntaxNode } from '#syntax';
import type { Change } from '../edit/change';
import { isTestFile } from '../edit/files';
import type { Suspicion } from '../finding';
import { Bag } from '../edit/lines';

const MAY_ESCAPE =
  /\b(any|interface|as|declare|Any|cast|is|JSON|eval|Reflect)\b|[\w)\]]!(?!=)|\[\w+: \w+\]|<\w|@type/;
const LAUNDERS = /^(JSON\.parse\(\s*JSON\.stringify|eval|Reflect\.get)\(/;
const ASSET = /\*.*\.\w+|\?|^virtual:/;

type Escape = Omit<Suspicion, 'line'>;

const escape = (reason: string): Escape => ({ kind: 'type-escape', weight: 'shortcut', reason });
const doubt = (reason: string): Escape => ({ kind: 'cast', weight: 'doubtful', reason });
const ANY = escape('gives up type checking with a new "any"');

export function findEscapes(change: Change): Suspicion[] {
  const after = change.addsLineWith(MAY_ESCAPE) ? change.parse('after') : undefined;
  if (!after) return [];
  const fresh = new Map(change.freshLines);
  const now = escapesIn(after);
  if (!now.some(({ line }) => fresh.has(line))) return [];

  const old = new Bag(escapesIn(change.parse('before') as Source).map(({ reason }) => reason));
  const untouched = now.filter(({ line }) => !fresh.has(line));
  for (const { reason } of untouched) old.take(reason);
  const found = now.filter(({ line, reason }) => fresh.has(line) && !old.take(reason));
  if (change.diff.isRepair) return found;

  // In new code and in tests, a cast is part of ordinary work.
  const oldCode = new Set([...change.removed.values()].map(withoutTypes));
  return found.flatMap((one): Suspicion[] => {
    const isOnOldCode = oldCode.has(withoutTypes(fresh.get(one.line) ?? '')) || /declares/.test(one.reason);
    if (isOnOldCode) return [one];
    return one.kind === 'cast' || isTestFile(change) ? [] : [{ ...one, weight: 'doubtful' }];
  });
}

function escapesIn({ root }: Source): (Suspicion & { line: number })[] {
  const kinds =
    `predefined_type as_expression type_assertion non_null_expression ambient_declaration index_signature
    interface_declaration comment type call call_expression type_predicate_annotation asserts_annotation`.split(
      /\s+/,
    );
  return root.findAll(...kinds).flatMap((node) => {
    const found = escapeOf(node);
    return found ? { ...found, line: node.line } : [];
  });
}

function escapeOf(node: SyntaxNode): Escape | undefined {
  const { kind } = node;
  if (kind === 'predefined_type') return node.text === 'any' ? ANY : undefined;
  if (kind === 'type') return node.text === 'Any' ? ANY : undefined;
  if (kind === 'comment') return /@(type|param) \{(any|\*|\?)\}/.test(node.text) ? ANY : undefined;
  if (kind === 'non_null_expression') return doubt('asserts with "!" that a value is there');
  if (kind === 'index_signature') return doubt('lets a type have any property');
  if (kind === 'interface_declaration') return augmentationOf(node);
  if (kind === 'ambient_declaration') return shimOf(node);
  if (/_annotation$/.test(kind))
    return /^(\{\s*(return true;?)?\s*\}|true)$/.test(node.parent?.field('body')?.text ?? '-')
      ? escape('has a type guard that checks nothing')
      : undefined;
  if (kind === 'call_expression')
    return /tsx?$/.test(node.source.path) && LAUNDERS.test(node.text)
      ? doubt('passes a value through a call that returns "any"')
      : undefined;
  if (isCall(node))
    return /^(typing\.)?cast$/.test(namesOf(node).join('.')) ? doubt('adds a cast') : undefined;

  const type = kind === 'as_expression' ? node.children.at(-1)?.text : node.named[0]?.text.slice(1, -1);
  if (type === 'const' || type === 'any') return undefined;
  const isForced =
    type === 'never' ||
    (type === 'unknown' && /as_expression|parenthesized|type_assertion/.test(node.parent?.kind ?? ''));
  if (isForced) return escape(`forces a type by way of "${type}"`);
  return type === 'unknown' ? undefined : doubt('adds a cast');
}

/** In a declaration file with no import or export, an interface merges with the global one of its name. */
function augmentationOf({ parent, source }: SyntaxNode): Escape | undefined {
  const isGlobal =
    /\.d\.[cm]?ts$/.test(source.path) &&
    parent === source.root &&
    !parent.children.some(({ kind }) => /^(import|export)_statement$/.test(kind));
  return isGlobal ? doubt('declares something that the compiler must take on trust') : undefined;
}

function shimOf(node: SyntaxNode): Escape | undefined {
  const [declared] = node.named;
  const name = declared?.kind === 'module' ? stringOf(declared.named[0]) : undefined;
  if (name !== undefined && ASSET.test(name)) return undefined;
  if (name !== undefined && !declared?.field('body'))
    return escape(`declares the module "${name}" with no types`);
  return doubt('declares something that the compiler must take on trust');
}

/** Enough of a line to know it again once a cast or a type has been added. */
function withoutTypes(line: string): string {
  return line.replace(/\bas\s+[\w.<>[\]]+|:\s*[\w.<>[\]| ]+|<\w+>|\bcast\(\w+,/g, '').replace(/[^\w]/g, '');
}
