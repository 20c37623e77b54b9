// How much of what a rule writes follows from the site and the message.
import { keyOf, tokensOf } from '#syntax';
import { quotedIn } from './message';
import { isRenaming, type Rewriting, type Rule } from './rule';
import { listNames, listNewNames, listNewValues, listNewVariables, wordsIn } from './words';

/** A closed rule adds no value and no variable of its own. An open one may be wrong wherever it compiles. */
export function isClosed(rule: Rule): boolean {
  const { message, types, before, after } = rule;
  const isSpreadBlindly = !types && listRewritings(rule).some(addsSpread);
  const isForAnyCode =
    listNames(before).length === 0 && listNewNames(rule).some((name) => !isTold(name, message));
  const renamed = isRenaming(rule) && rule.imports.length === 0 ? [after] : listRenamedCallee(rule);
  const variables = listRewritings(rule)
    .flatMap(listNewVariables)
    .filter((name) => !renamed.includes(name) && !isSuggested(name, rule));
  return !isSpreadBlindly && !isForAnyCode && variables.length === 0 && !bringsValue(rule);
}

/**
 * Whether it takes a tool's guess at a name, or renames a member of any type. It is then known to be right only for
 * the very error that taught it.
 */
export function restsOnGuess(rule: Rule): boolean {
  const takesName = tokensOf(rule.after).some((token) => token.type === 'hole' && /\d/.test(token.name));
  const isForAnyOwner =
    /\b(on|in) type '\$_'|'\$_' object/.test(rule.message) && listNewNames(rule).length > 0;
  return isForAnyOwner || (takesName && /did you mean/i.test(rule.message));
}

/** On the word of a single example, it brings a value from nowhere, or a name to code of any kind. */
export function needsSecondExample(rule: Rule): boolean {
  const { before, message, examples = Infinity, isStated } = rule;
  if (examples > 1 || isStated) return false;
  const bringsName = listNewNames(rule).some((name) => !isTold(name, message));
  const bringsString = listNewValues(rule).some((value) => value.startsWith('"') && !isTold(value, message));
  const replacesString = listNewValues({ before: '', after: before }).some((value) => value.startsWith('"'));
  return (bringsString && !replacesString) || (bringsName && listNames(before).length === 0);
}

/** A function that takes another's place is a rename, and no further variable. */
function listRenamedCallee({ before, after }: Rewriting): string[] {
  const [oldName, newName] = [before, after].map((pattern) => /^(?!\$[A-Z$])([\w$]+)\(/.exec(pattern)?.[1]);
  return oldName && newName && !wordsIn(after).includes(oldName) ? [newName] : [];
}

function bringsValue(rule: Rule): boolean {
  return listRewritings(rule)
    .flatMap(listNewValues)
    .some((value) => !isSuggested(value, rule));
}

/** A linter's message may spell out the code to write. A number or a type that a message only mentions says nothing. */
function isSuggested(code: string, { message, after }: Rule): boolean {
  const isWritten = (snippet: string) =>
    snippet.split(/\$[_\d]/).every((part) => keyOf(after).includes(keyOf(part).replace(/\(?\)$/, '')));
  const snippets = /\b(use|prefer|should|instead|replace)\b/i.test(message) ? quotedIn(message) : [];
  return snippets.some((snippet) => isTold(code, snippet) && isWritten(snippet));
}

function isTold(code: string, message: string): boolean {
  return /^[\w$]+$/.test(code) ? wordsIn(message).includes(code) : keyOf(message).includes(code);
}

function addsSpread({ before, after }: Rewriting): boolean {
  return /\[[^{]*\.\.\.\$|^\.\.\.\$E/.test(after) && !before.includes('...');
}

function listRewritings(rule: Rule): Rewriting[] {
  return [rule, ...rule.each, ...rule.also];
}
