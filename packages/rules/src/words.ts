// What a pattern spells out, and what of that a rewrite brings.
import { keyOf, type Token, tokensOf } from '#syntax';
import type { Rewriting } from './rule';

const KEYWORDS = new Set(
  `abstract and as assert async await break case catch class const continue declare def default del delete do elif else
  except export extends finally for from function if implements import in instanceof interface is keyof lambda let new not of
  or override pass private protected public raise readonly require return satisfies static super switch this throw try type
  typeof var void while with yield`.split(/\s+/),
);
/** Any other keyword with nothing after it is a variable of that name, or `this`. */
const LAST_WORDS = /^(return|break|continue|pass|raise|yield|const|void|default|else)$/;
const TEMPLATE_OR_REGEX = /`[^`]*`|(?<=^|[(,=:]\s*)\/(?:\\.|[^/\n])+\/[a-z]*/g;
const STRING_OR_BRACKET = /'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|,\s*(?=\))|[();]/g;
const CONSTANT = /^(\d.*|true|false|null|undefined|NaN|Infinity|True|False|None)$/;

export function wordsIn(text: string): string[] {
  return text.match(/[\w$]+/g) ?? [];
}

export function fixedWordsOf(pattern: string): string[] {
  return tokensOf(pattern).flatMap((token) => {
    if (token.type === 'string') return token.parts.filter((_, index) => index % 2 === 0).flatMap(wordsIn);
    return token.type === 'word' ? token.text : [];
  });
}

export function listNames(pattern: string): string[] {
  return fixedWordsOf(pattern).filter((word) => !KEYWORDS.has(word));
}

/** The names, of members too, that `after` has and `before` lacks. */
export function listNewNames({ before, after }: Rewriting): string[] {
  const oldNames = listNames(before);
  return listNames(after).filter((word) => !oldNames.includes(word));
}

export function listNewVariables({ before, after }: Rewriting): string[] {
  const oldVariables = listVariablesOf(before);
  return [...new Set(listVariablesOf(after))].filter((word) => !oldVariables.includes(word));
}

/** Strings, numbers, constants, regexes and empty collections. */
export function listNewValues({ before, after }: Rewriting): string[] {
  const added = listValuesOf(after);
  for (const value of listValuesOf(before)) if (added.includes(value)) added.splice(added.indexOf(value), 1);
  return added;
}

/** Equal for code that differs only in layout, quotes, grouping brackets, semicolons, and `{ key: key }` for `{ key }`. */
export function toMeaning(code: string): string {
  const areOfCall: boolean[] = [];
  const bare = code.replace(STRING_OR_BRACKET, (sign, offset: number) => {
    if (sign === '(') areOfCall.push(isCallee(code.slice(Math.max(0, offset - 20), offset)));
    if (/^['"]/.test(sign)) return sign;
    const isKept = sign === '(' ? areOfCall.at(-1) : sign === ')' && areOfCall.pop();
    return isKept ? sign : '';
  });
  return keyOf(bare).replace(/(?<=[{,])([\w$]+):\1(?=[,}])/g, '$1');
}

function isCallee(ahead: string): boolean {
  const word = /(?<![.\w$])[a-z]+$/.exec(ahead)?.[0];
  return /([\w$)\]]|[^=\s]>)$/.test(ahead) && !(word && KEYWORDS.has(word));
}

function listVariablesOf(pattern: string): string[] {
  const tokens = tokensOf(pattern);
  return tokens.flatMap((token, index) => {
    const ahead = pattern.slice(0, token.start);
    const isMember = /(?<!\.)\.\s*$/.test(ahead);
    const isKey =
      /(^|[{,(])\s*$/.test(ahead) &&
      /^[:=]$/.test(tokens[index + 1]?.text ?? '') &&
      !isArrow(tokens, index + 1);
    const isText =
      /^[^`]*(`[^`]*`[^`]*)*`[^`]*$/.test(ahead) && ahead.lastIndexOf('${') <= ahead.lastIndexOf('}');
    const isOperand =
      /^[,.)\]};]?$/.test(tokens[index + 1]?.text ?? '') &&
      !LAST_WORDS.test(token.text) &&
      !/^\s*\.\.\./.test(pattern.slice(token.end));
    const isName =
      token.type === 'word' && (!KEYWORDS.has(token.text) || isOperand) && !CONSTANT.test(token.text);
    return isName && !isMember && !isKey && !isText ? token.text : [];
  });
}

function isArrow(tokens: readonly Token[], index: number): boolean {
  return tokens[index]?.text === '=' && /^[>=]$/.test(tokens[index + 1]?.text ?? '');
}

function listValuesOf(pattern: string): string[] {
  const literals = tokensOf(pattern).flatMap((token) => {
    if (token.type === 'string') return token.parts.length === 1 ? keyOf(token.text) : [];
    return token.type === 'word' && CONSTANT.test(token.text) ? token.text : [];
  });
  const collections = pattern.match(/(?<=(?:[=:,(?|]|return)\s*)(?:\[\s*\]|\{\s*\})/g) ?? [];
  const texts = (pattern.match(TEMPLATE_OR_REGEX) ?? []).map((text) =>
    text.replace(/\$\{[^}]*\}|\$+[A-Z1-9]|`/g, ''),
  );
  return [...literals, ...collections.map(keyOf), ...texts.filter(Boolean)];
}
