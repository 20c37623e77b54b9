import type { Span } from '#syntax';
import type { Refactoring } from '../model/change';

/** A place in a comment or a document that has a symbol's old name, or a file's old path. */
export interface Mention extends Span {
  change: Refactoring;
  /** What should stand there. It is absent unless the place clearly means the symbol or the file. */
  text?: string;
}

/** The new specifier that the callers have been given for an old one, which may be the same. */
export type FindRoute = (change: Refactoring, specifier: string) => string | undefined;
