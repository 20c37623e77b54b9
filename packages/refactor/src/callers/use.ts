import type { SyntaxNode } from '#syntax';
import type { ApiChange, Refactoring } from '../model/change';

/** A place, in a file as it is now, that a refactoring has left behind. */
export interface Use {
  change: Refactoring;
  node: SyntaxNode;
  /** The branch may have updated it in a way that does not show here. */
  isUnsure?: boolean;
  /** Of a `callback`: how many arguments it takes, if that is known. */
  arity?: number;
  /**
   * - `member`: the name of a member.
   * - `import`: a name that is imported or re-exported, read from a module's namespace, or used in the file that declared it.
   * - `module`: the specifier of a file that has moved.
   * - `call`: a call whose arguments stand as they did.
   * - `value`: the name of a function with other parameters, which is handed on and not called.
   * - `implementation`: the parameters of a function that implements such a member or such a type.
   * - `callback`: the name of a function with the old parameters, where one with the new is expected.
   * - `await` and `async`: a call that must now be awaited, and a function that must become async for that.
   * - `untyped`: it may be any of these, and no type shows it.
   */
  kind:
    | 'member'
    | 'import'
    | 'module'
    | 'call'
    | 'value'
    | 'implementation'
    | 'callback'
    | 'await'
    | 'async'
    | 'untyped';
}

/** A place that may need an edit, and gets none. */
export interface LeftPlace {
  change: ApiChange;
  path: string;
  line: number;
}
