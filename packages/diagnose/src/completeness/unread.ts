import { soundsLikeError } from '../general/last-resort';
import type { Sighting } from '../output/evidence';
import type { Reading } from '../reading';

const NAMES_FILE = /(?:^|[\s'"(/])[\w@-]+\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs|s?css|html|json|md|ya?ml)\b/;
/** A row of a coverage table, and a project or a task in one of Nx's lists. */
const LISTING = / \| .* \||^\s*- \S+:\S+$|^\s*- [\w@/-]+$/;

/** The first line that may be an error, and that neither the list of errors nor a tool's total answers for. */
export function findUnreadError(
  { lines, unread, evidence }: Reading,
  causes: Sighting[],
): string | undefined {
  const { findings, totals } = evidence;
  const listed = new Set(causes.map(({ at }) => at));
  const isOpen = (at: number) => !listed.has(at) && !totals.covers(at);
  const leftOut = findings.find(({ weight, at }) => /^(?:logged|handled|hint)$/.test(weight) && isOpen(at));
  if (leftOut) return lines[leftOut.at];

  // Tools that print totals also name the files of their reports.
  const suspect = totals.isEmpty ? NAMES_FILE : undefined;
  const found = unread.find((at) => {
    const line = lines[at] as string;
    return isOpen(at) && soundsLikeError(line, suspect) && !LISTING.test(line);
  });
  return found === undefined ? undefined : lines[found];
}
