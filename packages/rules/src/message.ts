// An error's message as a template, with the names in it as slots.
import { type Bindings, escapePattern } from '#syntax';
import { wordsIn } from './words';

const QUOTED = /(?<!\w)(['"`‘])([^'"`’\n]{1,200})(['"`’])(?!\w)/g;
const WORD = /[\w$]+/g;

export function firstLineOf(message: string): string {
  return (message.split('\n')[0] ?? '').trim();
}

export function quotedIn(message: string): string[] {
  return Array.from(message.matchAll(QUOTED), ([, , name]) => name as string);
}

interface SlotUse {
  /** By a slot's text, the digit under which the patterns use it. */
  bound: ReadonlyMap<string, string>;
  /** The words that the patterns spell out. A message without them is about something else. */
  fixedWords: ReadonlySet<string>;
  /** The edit rests on what the message says, in a way that we cannot follow. */
  isPinned: boolean;
  /** A slot that may be anything all the same. */
  free?: string;
  /** The edit brings a name, which may be right only for the type whose member the message is about. */
  keepsOwner: boolean;
}

export function toTemplate(
  message: string,
  { bound, fixedWords, isPinned, free, keepsOwner }: SlotUse,
): string {
  const ofProse = (prose: string) =>
    escapePattern(prose).replace(/[\w$]+/g, (word) => {
      if (bound.has(word)) return `$${bound.get(word)}`;
      return /^\d+$/.test(word) && !isPinned && !fixedWords.has(word) ? '$_' : word;
    });
  const ofSlot = (name: string, isOwner: boolean) => {
    if (bound.has(name)) return `$${bound.get(name)}`;
    if (name === free) return '$_';
    if (isPinned || (isOwner && keepsOwner)) return escapePattern(name);
    if (!wordsIn(name).some((word) => fixedWords.has(word))) return '$_';
    return name.replace(WORD, (word) => (fixedWords.has(word) ? word : '$_')).replace(/\$_(\W*\$_)+/g, '$_');
  };
  let end = 0;
  const parts = Array.from(
    message.matchAll(QUOTED),
    ({ 0: whole, 1: open, 2: name = '', 3: close, index }) => {
      const prose = ofProse(message.slice(end, index));
      end = index + whole.length;
      const isOwner = /\b(on|in) type $/.test(prose) || message.startsWith(' object ', end);
      return `${prose}${open}${ofSlot(name, isOwner)}${close}`;
    },
  );
  return parts.join('') + ofProse(message.slice(end));
}

const compiled = new Map<string, RegExp>();

/** The names that a message gives for a template's slots, if it fits. */
export function matchMessage(template: string, message: string): Bindings | undefined {
  let pattern = compiled.get(template);
  if (!pattern) compiled.set(template, (pattern = compile(template)));
  const match = pattern.exec(firstLineOf(message).slice(0, 500));
  if (!match) return undefined;
  return Object.fromEntries(
    Object.entries(match.groups ?? {}).map(([name, text]) => [name.slice(1), { text }]),
  );
}

function compile(template: string): RegExp {
  const seen = new Set<string>();
  const parts = template.split(/(?<!\\)\$([1-9_])/);
  // Each further open slot multiplies the ways in which a message that does not fit is tried.
  const source = parts.map((part, index) => {
    if (index % 2 === 0) return part.replace(/\\\$/g, '$').replace(/[^\w\s]/g, '\\$&');
    const any = /['"`‘]$/.test(parts[index - 1] ?? '') || index > 8 ? `[^'"\`’]*?` : '.*?';
    if (part === '_') return index > 8 ? any : '.*?';
    if (seen.has(part)) return `\\k<s${part}>`;
    seen.add(part);
    return `(?<s${part}>${any})`;
  });
  return new RegExp(`^${source.join('')}$`);
}
