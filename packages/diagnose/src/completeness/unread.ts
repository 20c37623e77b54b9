import { soundsLikeError } from '../general/last-resort';
import type { Sighting } from '../output/evidence';
import type { Reading } from '../failure/reading';

const CROSS_OR_CAP = /^\s*[✕✖✗✘×❌]|\b(?:\d+ more|first \d+|not shown|truncated|omitted|stopp(?:ed|ing))\b/i;
const FILE_NAME = /\w\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs|s?css|html|json|md|ya?ml)\b/;
const CROSS_CAP_OR_FILE = new RegExp(`${CROSS_OR_CAP.source}|${FILE_NAME.source}`, 'i');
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
  const isLeftOut = ({ weight, category }: Sighting) =>
    weight === 'outcome' ? category === 'test' && totals.isEmpty : weight !== 'error' && weight !== 'warning';
  const leftOut = findings.find((finding) => isLeftOut(finding) && isOpen(finding.at));
  if (leftOut) return lines[leftOut.at];

  // Tools that print totals also name the files of their reports.
  const suspect = totals.isEmpty ? CROSS_CAP_OR_FILE : CROSS_OR_CAP;
  return lines.find(
    (line, at) => unread[at] === 1 && isOpen(at) && soundsLikeError(line, suspect) && !LISTING.test(line),
  );
}
