// The part of a repair's state that is about the libraries' changes.
import type { Declared, Refactoring } from '#refactor';

/** A refactoring of a library, as far as one edit has carried it. */
export interface Carried {
  title: string;
  places: number;
  /** The further places, in comments and documents. */
  mentions?: number;
  projects: string[];
  isDraft: boolean;
}

export interface UntypedUse {
  /** From the workspace's root. */
  path: string;
  line: number;
  text: string;
  /** The change, and the old name. */
  title: string;
  name: string;
  isCall: boolean;
}

/** A passage of a package's changelog or guide. */
export interface PackageNote {
  source: string;
  text: string;
}

/** What a brief quotes of one change. */
export interface Evidence {
  before: Declared[];
  after: Declared[];
  notes?: PackageNote[];
}

/** What is known of the libraries' changes, each by its title. */
export interface LibraryRecord {
  changes: Record<string, Evidence & { doubt?: Refactoring['doubt'] }>;
  /** Each after its base. No refactoring is proposed twice. */
  tried: string[];
  undone: Carried[];
  untyped: UntypedUse[];
}
