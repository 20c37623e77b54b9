// Turns the suspicions about one file into findings. Those that are alike become one, with the old lines beside the new.
import { structuredPatch } from 'diff';
import { groupBy } from '#disk';
import { nameSome } from '#terminal';
import { linesOf } from '../edit/lines';
import type { FileEdit, Finding, Place, Suspicion } from '../finding';

const MOST_PLACES = 10;
const MOST_LINES = 6;
const LONGEST_LINE = 200;
/** Past this, the lines that differ are not worked out. */
const MOST_EDITS = 2000;
/** An assertion may begin this many lines above what has changed in it. */
const REACH = 40;

interface Hunk extends Place {
  line: number;
  oldLine: number;
}

export function groupFindings(
  edit: FileEdit,
  suspicions: readonly Suspicion[],
  weigh: (suspicion: Suspicion) => Finding['verdict'],
): Finding[] {
  if (suspicions.length === 0) return [];
  const hunks = listHunks(edit);
  const [oldLines, newLines] = [linesOf(edit.before), linesOf(edit.after)];
  const groups = groupBy(
    suspicions,
    (suspicion) => `${weigh(suspicion)} ${suspicion.kind} ${suspicion.reason}`,
  );
  return [...groups.values()].map((alike) => {
    const [first] = alike;
    const { kind, line, oldLine = 0 } = first;
    const distinct = [...groupBy(alike, (found) => `${found.line} ${found.oldLine}`).values()];
    const subjects = [...new Set(alike.flatMap(({ subject }) => subject ?? []))];
    const places = distinct.slice(0, MOST_PLACES).flatMap(([found]) => findPlace(found, hunks) ?? []);
    return {
      path: edit.path,
      line,
      kind,
      verdict: weigh(first),
      reason: subjects.length > 0 ? `${first.reason}, ${nameSome(subjects)}` : first.reason,
      code: (line ? newLines[line - 1] : oldLines[oldLine - 1])?.slice(0, LONGEST_LINE),
      count: distinct.length,
      places: [...new Map(places.map((place) => [JSON.stringify(place), place])).values()],
    };
  });
}

function listHunks({ before, after }: FileEdit): Hunk[] {
  if (before?.includes('\0') || after?.includes('\0')) return [];
  const [oldText, newText] = [before, after].map((text) => (text ? `${linesOf(text).join('\n')}\n` : ''));
  const patch = structuredPatch('', '', String(oldText), String(newText), '', '', {
    context: 0,
    maxEditLength: MOST_EDITS,
  });
  return (patch?.hunks ?? []).map(({ oldStart, newStart, lines }) => {
    const pick = (sign: string) => lines.filter((line) => line.startsWith(sign)).map((line) => line.slice(1));
    return { line: newStart, oldLine: oldStart, removed: pick('-'), added: pick('+') };
  });
}

/** The hunk at a suspicion, or the next below it. Of a long one, the part from the suspected line on. */
function findPlace({ line, oldLine }: Suspicion, hunks: readonly Hunk[]): Place | undefined {
  const [start, side] = line === undefined ? (['oldLine', 'removed'] as const) : (['line', 'added'] as const);
  const wanted = line ?? oldLine;
  const hunk =
    wanted === undefined
      ? hunks[0]
      : hunks.find((found) => found[start] + Math.max(1, found[side].length) > wanted);
  if (!hunk || hunk[start] > (wanted ?? Infinity) + REACH) return undefined;

  const skipped = Math.max(0, (wanted ?? 0) - hunk[start]);
  const isLineForLine = hunk.removed.length === hunk.added.length;
  const quote = (name: 'removed' | 'added') => {
    const from = name === side || isLineForLine ? skipped : 0;
    const lines = hunk[name].slice(from).filter(Boolean);
    return lines.slice(0, MOST_LINES).map((text) => text.slice(0, LONGEST_LINE));
  };
  return { line, removed: quote('removed'), added: quote('added') };
}
