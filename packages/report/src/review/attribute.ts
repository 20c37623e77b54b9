// A unified diff as data, with the maker of each changed line.
import { groupBy } from '#disk';
import type { Maker } from '#repair';

export interface DiffFile {
  path: string;
  /** Its lines before the first hunk. */
  heading: string[];
  hunks: DiffHunk[];
}

export interface DiffHunk {
  header: string;
  /** Each with its sign. */
  lines: string[];
  /** For each changed line, the index of its maker, or -1 if none is known. */
  makers: (number | null)[];
}

/** A line of a hunk always starts with its sign, so it is never taken for a heading. */
export function attributeDiff(diff: string, makers: readonly Maker[]): DiffFile[] {
  const claims = makers.flatMap(({ lines }, maker) =>
    lines.flatMap(({ path, signed }) => signed.map((line) => ({ key: `${path}\n${line}`, maker }))),
  );
  const claimants = groupBy(claims, ({ key }) => key);
  // Of two that wrote the same line in one file, each gets one.
  const claimLine = (path: string, line: string) => {
    const rivals = claimants.get(`${path}\n${line.charAt(0)}${line.slice(1).trim()}`);
    const claim = rivals && (rivals.length > 1 ? rivals.shift() : rivals[0]);
    return claim?.maker ?? -1;
  };

  const files: DiffFile[] = [];
  for (const line of diff.split('\n').slice(0, -1)) {
    if (line.startsWith('diff --git ')) files.push({ path: readPath(line), heading: [], hunks: [] });
    const file = files.at(-1);
    const hunk = file?.hunks.at(-1);
    if (line.startsWith('@@ ')) file?.hunks.push({ header: line, lines: [], makers: [] });
    else if (!file || !hunk) file?.heading.push(line);
    else {
      hunk.lines.push(line);
      hunk.makers.push(/^[+-]/.test(line) ? claimLine(file.path, line) : null);
    }
  }
  for (const hunk of files.flatMap(({ hunks }) => hunks)) adoptStrays(hunk);
  return files;
}

/** Two diffs of one edit may pair its blank lines and its brackets differently. */
function adoptStrays({ lines, makers }: DiffHunk): void {
  const first = makers.find((maker) => maker !== null && maker >= 0) ?? -1;
  for (const [index, line] of lines.entries())
    if (makers[index] === -1 && !/\w/.test(line)) makers[index] = first;
}

/** It names one path twice, in quotes if need be. */
function readPath(heading: string): string {
  const sides = heading.slice('diff --git '.length);
  const side = sides.slice((sides.length + 1) / 2);
  return (side.startsWith('"') ? (JSON.parse(side) as string) : side).slice('b/'.length);
}
