// What a library's change did to its API. All of it is JSON.

/** A declaration on one side of the change. */
export interface Declared {
  /** From the workspace's root. */
  path: string;
  /** As callers write it, so `default` for a default export. */
  name: string;
  /** Of a member: the declaration at the top of the file that holds it, and the members beside it. */
  owner?: string;
  siblings?: string[];
  /** Where its name stands in the file, once for each overload. */
  starts: number[];
  /** Its code, cut short for a reader. */
  text: string;
}

/** Where an old argument goes: to a position, and there perhaps to a key of an object, or spread into that object. */
export interface Slot {
  index: number;
  key?: string;
  isSpread?: boolean;
}

export interface CallChange {
  /** The old parameters, in their order. */
  parameters: { name: string; slot: Slot }[];
  /** How many arguments the new function needs. */
  required: number;
  isConstructor?: boolean;
  /** Further arguments follow these, and stay where they are. */
  hasRest?: boolean;
}

/** Why a change that looks like a refactoring is not proved to be one. */
export type Doubt =
  | 'declarations-only'
  | 'several-fit'
  | 'names-differ'
  | 'code-differs'
  | 'no-code'
  | 'callers-differ'
  | 'too-short'
  | 'only-names'
  | 'became-async';

export interface Refactoring {
  /** A `signature` is one overload or a function's type. It has no name of its own, and `starts` says where it stands. */
  type: 'export' | 'member' | 'file' | 'signature';
  /** In the user's words. Changes with one title are one cause. */
  title: string;
  before: Declared;
  after: Declared;
  call?: CallChange;
  /** Absent if it is proved. */
  doubt?: Doubt;
  /** The old name only forwarded to the new one. */
  isReplacement?: boolean;
  /** The old name still works, and is marked as deprecated. */
  isDeprecation?: boolean;
}

/** A change from which no edit follows. */
export interface OtherChange {
  type: 'changed' | 'removed' | 'added';
  title: string;
  /** Of an added member, its owner. */
  before: Declared;
  /** For one that was removed, what may have taken its place. */
  after: Declared[];
}

export type ApiChange = Refactoring | OtherChange;

export function isRefactoring(change: ApiChange): change is Refactoring {
  return ['export', 'member', 'file', 'signature'].includes(change.type);
}

export function isGathered({ key, isSpread }: Slot): boolean {
  return key !== undefined || isSpread === true;
}
