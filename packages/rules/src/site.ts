import type { SyntaxNode } from '#syntax';

/** One error, as a rule needs it. */
export interface Site {
  line?: number;
  column?: number;
  code?: string;
  message: string;
}

/** The type of an expression, as "null | object". It gives nothing where that is not known. */
export type TypeAt = (node: SyntaxNode) => string | undefined;

/** A failed assertion is reported where it stands, and that is not where the fault is. */
export function isRuleSite({ line, code = '', message }: Site): boolean {
  return (
    line !== undefined &&
    !/^(Assertion|ERR_ASSERTION|expect\(|expected .* to |assert\b)/.test(message) &&
    !/assertion(error)?$/i.test(code.replace(/.*[/-].*/, ''))
  );
}
