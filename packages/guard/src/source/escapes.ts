// Ways around the type checker that an edit has added.
import type { Change, Side } from '../edit/change';
import { isCode } from '../edit/files';
import { areAlike, linesOf, listWords, takeFirst } from '../edit/lines';
import { isComponent } from '../edit/parse';
import type { Suspicion } from '../finding';
import { type Escape, listEscapesInText } from './escapes-in-text';
import { listEscapesInTree } from './escapes-in-tree';

const MAY_ESCAPE =
  /\b(any|interface|namespace|function|as|declare|Any|cast|is|asserts|JSON|eval|Reflect|Object|Function|require|\w+_SCHEMA|ng[A-Z]\w+|v-pre|jit)\b|[\w)\]]!(?!=)|\[\w+: \w+\]|<\w|@(?:type|param|return)/;
const TYPED_SCRIPT = /<script\b[^>]*\blang=["']?(?:tsx?|typescript)\b/g;
const CAST = /\bas\s/;
/** The older syntax, as in `<Item>value`. A file with markup cannot have it. */
const CAST_IN_BRACKETS = /(?<![\w$>)\]])<[^\s<=]/;
const TYPED = /\.(?:[cm]?[jt]sx?|pyi?|html)$/;

type Placed = Escape & { code: string; hasCast: boolean };

export function findEscapes(change: Change): Suspicion[] {
  const { path, diff, freshLines } = change;
  if (!TYPED.test(path) && !isComponent(path)) return [];
  const escapes = change.addsLineWith(MAY_ESCAPE) ? listEscapes(change, 'after') : [];
  const fresh = escapes.filter(({ line }) => freshLines.has(line));
  const lost =
    fresh.length > 0 ? listEscapes(change, 'before').filter(({ line }) => change.removed.has(line)) : [];
  const added = fresh.filter((escape) => !takeAlike(lost, escape));

  // In new code, a way around the checker answers no error.
  const oldCode = new Set([...change.removed.values()].map(withoutTypes));
  const isOnOldCode = ({ code, kind }: Placed) => kind === 'type-escape' && oldCode.has(withoutTypes(code));
  return [...findDroppedLanguage(change), ...(diff.isRepair ? added : added.filter(isOnOldCode))];
}

function listEscapes(change: Change, side: Side): Placed[] {
  const { path, [side]: text = '' } = change;
  const source = change.parse(side);
  const inTree = source ? listEscapesInTree(source) : [];
  const seen = new Set(inTree.map(({ line }) => line));
  const inText = listEscapesInText(path, text, { isUnread: isCode(path) && !change.isReadable(side) }).filter(
    ({ line }) => !seen.has(line),
  );
  const lines = linesOf(text);
  const casts = /\.[cm]?ts$/.test(path) ? [CAST, CAST_IN_BRACKETS] : [CAST];
  return [...inTree, ...inText].map((escape) => {
    const code = lines[escape.line - 1] ?? '';
    return { ...escape, code, hasCast: casts.some((cast) => cast.test(code)) };
  });
}

/** One whose line has been edited or laid out anew is still the same. Giving up another elsewhere pays for nothing. */
function takeAlike(lost: Placed[], { reason, code, hasCast }: Placed): boolean {
  const words = withoutKeywords(code);
  return takeFirst(
    lost,
    (old) => old.reason === reason && old.hasCast === hasCast && areAlike(withoutKeywords(old.code), words),
  );
}

function withoutKeywords(line: string): string {
  return line.replace(/\b(?:as|any|unknown|const|let|return|export)\b/g, '');
}

/** Enough of a line to know it again once a cast or a type has been added. */
function withoutTypes(line: string): string {
  return listWords(line.replace(/\bas\s+[\w.<>[\]]+|:\s*[\w.<>[\]| ]+|<\w+>|\bcast\(\w+,|\$any/g, '')).join(
    '',
  );
}

function findDroppedLanguage({ path, before = '', after = '', added }: Change): Suspicion[] {
  const hasUntyped = (text: string) =>
    text.split(/<script\b/).length - 1 > (text.match(TYPED_SCRIPT)?.length ?? 0);
  if (!isComponent(path) || !before.match(TYPED_SCRIPT) || hasUntyped(before) || !hasUntyped(after))
    return [];
  const line = [...added].find(([, text]) => text.includes('<script'))?.[0];
  return [
    { kind: 'type-escape', weight: 'shortcut', line, reason: 'has a script that is no longer TypeScript' },
  ];
}
