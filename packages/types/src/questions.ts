// What `Types` is asked, and what it answers.

export type TypeKind =
  | 'string'
  | 'number'
  | 'bigint'
  | 'boolean'
  | 'symbol'
  | 'array'
  | 'function'
  | 'promise'
  | 'object'
  | 'null'
  | 'undefined'
  | 'unknown';

export interface FileInHand {
  /** Absolute. */
  path: string;
  /** Stands in for what is on disk, for this question only. */
  text?: string;
}

/** A file as one question sees it, whether or not it is on disk. With `null` there is no such file. */
export interface StandIn {
  path: string;
  text: string | null;
}

/** Offsets into the file's text as given, which may start with a BOM and have CRLF. */
export interface Span {
  start: number;
  end: number;
}

export interface PlaceInfo {
  type: string;
  /**
   * Sorted and distinct, from the members of a union. Literals and enums are widened, tuples and readonly arrays are
   * `array`, and a type parameter is its constraint. `any` and error types are `unknown`, and `void` is `undefined`.
   */
  kinds: TypeKind[];
  /** Its declaration, past any import or re-export. `start` is that of the name. */
  symbol?: { name: string; path: string; start: number };
}

/** In `workspace`, installed packages may count as empty. Reading those is most of the cost of a program. */
export type ProgramScope = 'whole' | 'workspace';

export interface NameRequest {
  offset: number;
  /** In `{ price }`, the property is meant and not the variable. A string is then a key too, as in `Pick<T, 'price'>`. */
  isKey?: boolean;
  /** Asks whether the type that has this member also has one of this name. */
  neighbour?: string;
  /**
   * Asks for signatures in place of a name. At a call's bracket, the root is the one that is called. At a function's
   * bracket or arrow, or at the name of a value, the roots are those that are expected there, and the steps its own.
   */
  isSignature?: boolean;
}

/** Where a declaration's name starts, or else the declaration. A whole module has no `start`. */
export interface Place {
  path: string;
  start?: number;
}

/** What a name stands for. One of type `any`, or one that is not declared, has no roots. */
export interface Meaning {
  /** Each import, re-export, override and implementation on the way, and the roots. */
  steps: Place[];
  /** The declarations that lead no further. A member of a union has several. */
  roots: Place[];
  hasNeighbour: boolean;
}

/** What a command line asks of `tsc`. */
export interface TscCall {
  /** The absolute path of a tsconfig. */
  config: string;
  /** `--build`, which checks the referenced projects too. */
  isBuild?: boolean;
  noEmit?: boolean;
}

export interface CompilerError {
  code: number;
  /** With its reasons on indented lines. */
  message: string;
  /** Lines and columns count from 1, as `tsc` prints them. */
  place?: { path: string; line: number; column: number };
}

export interface FixRequest {
  /** TypeScript's own name for the fix. */
  name: string;
  /** The error that it is for. */
  code: number;
}

/** A copy of TypeScript in the workspace. */
export interface Installation {
  folder: string;
  version: string;
  /** 5 and 6 have a language service. From 7.1 there is a client for the native compiler. */
  api: 'service' | 'native';
}
