// A type guard is a cast in the form of a function, unless it looks at its value.
import { KINDS, type Source, type SyntaxNode } from '#syntax';
import type { Change } from '../edit/change';
import { listWords } from '../edit/lines';
import type { Suspicion } from '../finding';
import { doubt, escape } from './escapes-in-text';

const PREDICATE = /^:\s*(asserts\s+)?([\w$]+)\s+is\s+([^]+)/;
/** That a value is there, or is of the right sort, is all that these say. */
const SHALLOW_TYPE =
  /^(?:string|number|boolean|bigint|symbol|object|null|undefined|Function|NonNullable<.*|Exclude<.*|Record<\w+, unknown>|(?:readonly )?unknown\[\]|[A-Z]|\(.*=>.*)$/s;
const ALWAYS = /\|\|\s*(?:true|1)\b|\btrue\s*\|\||\.length >= 0|\?\s*true\s*:\s*true/;

type Depth = 'nothing' | 'presence' | 'content';

interface Guard {
  name: string;
  line: number;
  depth: Depth;
  /** Its type says more than that the value is there. */
  needsContent: boolean;
  conditions: number;
}

export function findEmptyGuards(change: Change): Suspicion[] {
  const mayHaveGuard = change.diff.isRepair
    ? /[\w$] is [\w{'"]/.test(String(change.after))
    : change.addsLineWith(/ is /);
  const [before, after] = mayHaveGuard ? [change.parse('before'), change.parse('after')] : [];
  if (!before || !after) return [];
  const oldGuards = listGuards(before);
  return listGuards(after).flatMap(({ name, line, depth, needsContent, conditions }) => {
    const old = oldGuards.find((guard) => guard.name === name && (name !== '' || guard.depth === depth));
    if (old?.depth === depth && (name === '' || conditions >= old.conditions)) return [];
    if (!old && !change.freshLines.has(line)) return [];
    if (depth === 'nothing') return { ...escape('has a type guard that checks nothing'), line };
    const isWeak =
      (depth === 'presence' && needsContent) ||
      (old !== undefined && conditions < old.conditions && change.diff.mayAnswerTests);
    return isWeak && change.diff.isRepair
      ? { ...doubt('has a type guard that checks less than it claims'), line }
      : [];
  });
}

function listGuards({ root }: Source): Guard[] {
  return root
    .findAll('type_predicate_annotation', 'asserts_annotation')
    .flatMap(({ text, parent: guard }) => {
      const [, asserts, value, type] = PREDICATE.exec(text) ?? [];
      const body = guard?.field('body');
      // A class answers for itself, and needs to look at nothing.
      if (!guard || !body || !value || !type || value === 'this') return [];
      const parameter = guard.field('parameters')?.named.find((node) => listWords(node.text)[0] === value);
      const given = parameter?.field('type')?.text.replace(/^:\s*/, '');
      const isOnlyAbsence =
        given === undefined || given.replace(/\s*\|\s*(?:null|undefined)\b/g, '') === type;
      const canFail =
        !asserts || /\bthrow\b|\b(?!if|console)\w+\(/.test(body.text.replace(/console\.\w+\(/g, ''));
      return {
        name: (guard.field('name') ?? guard.parent?.field('name'))?.text ?? '',
        line: guard.line,
        depth: canFail && !ALWAYS.test(body.text) ? measureDepth(body, value) : 'nothing',
        needsContent: !isOnlyAbsence && !SHALLOW_TYPE.test(type),
        conditions: body.text.split(/&&|\bif\b/).length,
      };
    });
}

function measureDepth(body: SyntaxNode, value: string): Depth {
  const uses = body
    .findAll('identifier', 'this', ...KINDS.name)
    .filter(({ text, parent }) => text === value && !parent?.text.startsWith('void '));
  if (uses.length === 0) return 'nothing';
  const code = body.text.replace(/\s+/g, ' ');
  const name = value.replaceAll('$', '\\$');
  const presence = new RegExp(
    String.raw`typeof ${name}(?:\.(?:kind|type|tag|status))? [=!]==? ['"](?:object|undefined|string)['"]|\b${name} [=!]==? (?:null|undefined|['"]{2})|\b${name} instanceof Object\b|(?:Boolean|Array\.isArray)\(${name}\)|!${name}\b(?![.[?])|\b${name} &&|\b${name}\.length(?: > 0)?|\$\{${name}\}`,
    'g',
  );
  return listWords(code.replace(presence, '')).includes(value) ? 'content' : 'presence';
}
