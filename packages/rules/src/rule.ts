// A rule is a fix in general form: a pattern at the site of an error, and its rewrite.
import { type Family, keyOf, type WantedImport } from '#syntax';

export interface Rewriting {
  before: string;
  after: string;
}

/** It is JSON. */
export interface Rule extends Rewriting {
  language: Family;
  code?: string;
  /** The first line of the error's message. `$1` is a name that the patterns use, and `$_` is anything. */
  message: string;
  /** The part of `before` at which the error points. Without it, that may be anywhere. */
  at?: string;
  /** By hole, the roles that it takes. */
  roles: Record<string, string[]>;
  /** By hole, the types that it takes, each as "null | object". */
  types?: Record<string, string[]>;
  /** What its one name is, if it only renames. `{ timeout }` is both, and changes differently for each. */
  renames?: 'key' | 'variable';
  /** What becomes of each item of the list `$$$L`, by the item's role, and what then stands between them. */
  each: (Rewriting & { role: string })[];
  join?: string;
  /** For a rule that wraps what it matches: whether that may be a `receiver`, an `operand`, `negated` or a `condition`. */
  inside?: string[];
  /** Made wherever else in the file they fit. */
  also: Rewriting[];
  /** A relative module starts at the top of the working tree. One name may have several, of which a file gets one. */
  imports: WantedImport[];
  /** Names whose imports go once nothing uses them. */
  unimports: string[];
  /** The function around the site becomes async. */
  makesAsync?: boolean;
  /** Code at which it has gone wrong. */
  not: string[];
  /** The bumps that it was learned in, each as "zod 3.25.0 to 4.1.0". */
  upgrades?: string[];
  /** How many sites it was learned from. A person's rule has none. */
  examples?: number;
  /** It has reproduced the whole files of its examples. Releases up to 0.2.0 did not test that. */
  isTested?: boolean;
  /** A reader has corrected one of its drafts. */
  isWithdrawn?: boolean;
  /** The agent whose edits it reproduces has said that it holds everywhere. That is not stored. */
  isStated?: boolean;
}

export function blankRule(): Pick<Rule, 'roles' | 'each' | 'also' | 'imports' | 'unimports' | 'not'> {
  return { roles: {}, each: [], also: [], imports: [], unimports: [], not: [] };
}

/** Equal for rules that make the same edit at the same errors. */
export function identityOf({ language, code, message, before, after, at, renames }: Rule): string {
  return JSON.stringify([language, code, message, keyOf(before), keyOf(after), at && keyOf(at), renames]);
}

type Edit = Pick<Rule, 'code' | 'before' | 'after'>;

/** Whatever the errors say, and wherever they point. */
export function isSameEdit(left: Edit, right: Edit): boolean {
  return (
    left.code === right.code &&
    keyOf(left.before) === keyOf(right.before) &&
    keyOf(left.after) === keyOf(right.after)
  );
}

/** It only replaces one name by another. */
export function isRenaming({ before, after }: Rewriting): boolean {
  return (
    before !== after && [before, after].every((pattern) => /^(\$\d|(?!\$[A-Z$]|\d)[\w$]+)$/.test(pattern))
  );
}
