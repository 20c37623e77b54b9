// The packages that someone has asked to upgrade.
import { Refusal } from '#disk';
import { oneLine } from '#terminal';

const REQUEST = /^((?:@[\w][\w.~-]*\/)?\w[\w.~-]*)(?:@([\w^~.*+-]+))?$/;

export interface Wanted {
  name: string;
  version: string;
  /** Set if it was asked for by an alias. Its other declarations then stay. */
  alias?: string;
  /** The dependencies and peers of that version, once it has been looked at. */
  asksFor?: Record<string, unknown>;
}

/** Reads `zod@4 jest@30.0.5, react`. With no version, it is the latest. */
export function parseRequest(text: string): Wanted[] {
  const words = text.split(/[\s,]+/).filter(Boolean);
  if (words.length === 0) throw new Refusal('"upgrade" names no package. Write them as in: zod@4 jest@30');
  return words.map((word) => {
    const [, name, version = 'latest'] = REQUEST.exec(word) ?? [];
    if (!name)
      throw new Refusal(
        `"${oneLine(word, 80)}" is no package with a version. Write it as in: zod@4, zod@4.1.0 or zod@latest`,
      );
    return { name, version };
  });
}
