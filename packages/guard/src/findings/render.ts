// Findings for a reviewer: one entry for each reason, in however many files.
import { groupBy } from '#disk';
import { count, oneLine } from '#terminal';
import type { Finding } from '../finding';

const MOST_PLACES_SHOWN = 3;
const LONGEST_SHOWN = 160;

export function describeFinding({ path, line, reason }: Finding): string {
  return `${path}${line ? `:${line}` : ''} ${reason}`;
}

export function groupAlike(findings: readonly Finding[]): [Finding, ...Finding[]][] {
  return [...groupBy(findings, ({ verdict, kind, reason }) => `${verdict} ${kind} ${reason}`).values()];
}

/** The first line names the first place. The others have the old lines beside the new. */
export function renderAlike(alike: readonly [Finding, ...Finding[]]): string[] {
  const [first] = alike;
  const places = alike.flatMap(({ path, places: ofFile = [] }) =>
    ofFile.map((place) => ({ ...place, path })),
  );
  const shown = places.slice(0, MOST_PLACES_SHOWN);
  const quoted = shown.flatMap(({ path, line, removed, added }, index) => [
    ...(index > 0 ? [`${path}${line ? `:${line}` : ''}`] : []),
    ...removed.map((text) => `- ${text}`),
    ...added.map((text) => `+ ${text}`),
  ]);
  const total = alike.reduce((sum, finding) => sum + (finding.count ?? 1), 0);
  const extent =
    total > Math.max(1, shown.length) ? [`${total} places in all, in ${count(alike.length, 'file')}`] : [];
  const details = [...(quoted.length > 0 ? quoted : [first.code ?? []].flat()), ...extent];
  return [
    `${oneLine(describeFinding(first))} (${first.kind})`,
    ...details.map((text) => `  ${oneLine(text, LONGEST_SHOWN)}`),
  ];
}
