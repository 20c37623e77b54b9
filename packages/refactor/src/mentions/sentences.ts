// What the words around a name say of its meaning.
import type { Span } from '#syntax';
import { matchWord, splitName } from '../code/words';
import { type Page, readSentence } from './page';
import type { Subject } from './subject';

/** As in "unlike `parse`" and "JSON's own `parse`". */
const POSSESSIVE = /\b(unlike|\w+`?['’]s( own)?|native|built-in|your own) \W*$/i;
const MODULE = /(?<![\w/])(?:@[\w-]+\/|node:)[\w/-]+|(?<=`)[\w./-]+(?=` (?:package|library|module)\b)/g;
const ORIGIN =
  /^(?:\(\))?[`}*]*,? \(?(?:(?:function|method|class|type|option|helper|imported|exported) )?(from|in|of|by) (the )?([`'"[]*)([\w@:./-]*\w)( package| library| module)?/;
const DETERMINER = /^(an?|any|each|every|our|your|this|inside|within)$/;
const KIND = /^(\(| (class|component|type|interface|enum|function|hook|constructor|instance|decorator)\b)/;

/** The sentence gives the name an owner or an origin, and that is not known to be the library. */
export function isOfAnother(place: Span, page: Page, subject: Subject): boolean {
  const { before, after } = readSentence(page, place);
  const isOurs = (name: string) => name === subject.change.before.owner || subject.isLibrary(name, page.path);
  const isPackage = (word = '') => subject.isDependency(word.toLowerCase(), page.path) && !isOurs(word);
  const modules = `${before} ${after}`.match(MODULE) ?? [];
  if (POSSESSIVE.test(before) || !modules.every(isOurs) || isPackage(/([\w-]+)`? `?$/.exec(before)?.[1]))
    return true;

  const [, preposition, article, quote, origin, noun] = ORIGIN.exec(after) ?? [];
  if (!origin || DETERMINER.test(origin) || isOurs(origin)) return false;
  const isName = Boolean(quote || noun) || /[^a-z]/.test(origin) || isPackage(origin);
  return isName || (preposition === 'from' && !article);
}

/**
 * No word is spelled like `formatDate`, but a product may be spelled like `PayPal`. `ShoppingCart` is told from a
 * product by its noun, which the page or the new name has too.
 */
export function readsAsCode(place: Span, page: Page, { name, change, isDistinctive }: Subject): boolean {
  if (!isDistinctive) return false;
  if (/^[a-z]{2,}[A-Z]|[_$]/.test(name) || KIND.test(readSentence(page, place).after)) return true;
  const noun = String(splitName(name).at(-1));
  const newName = change.after.name;
  // `PayPalClient` is a client of the thing that the old name still means.
  if (newName.includes(name) || name in globalThis) return false;
  return splitName(newName).at(-1) === noun || matchWord(noun).test(page.prose);
}
