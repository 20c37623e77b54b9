import { posix } from 'node:path';
import { idFor, LEAST_SIGHTINGS } from '../store/habits';
import { isRule, shareOf } from './chance';
import { addTo, type Fact, isLooking, type Pattern, stretchesOf } from './facts';

/** A change to more files than this is a sweep, and says nothing of any two. */
const MOST_FILES = 8;

/** Pairs of files of which one is seldom edited without the other. */
export function companions(facts: readonly Fact[]): Pattern[] {
  const changes = changesOf(facts).filter(({ files }) => files.size <= MOST_FILES);
  const edits = new Map<string, Fact[]>();
  const together = new Map<string, Fact[]>();
  for (const { files, first } of changes) {
    for (const file of files) {
      addTo(edits, file, first);
      for (const other of files) if (file < other) addTo(together, JSON.stringify([file, other]), first);
    }
  }
  const common = [...edits.values()].filter((all) => all.length >= LEAST_SIGHTINGS).length;
  // A large change has more room for any file, so chance is reckoned by the places in it.
  const places = changes.reduce((total, { files }) => total + files.size, 0);
  const room = changes.reduce((total, { files }) => total + files.size * (files.size - 1), 0) / places;
  return [...together].flatMap(([key, occurrences]): Pattern[] => {
    const files = JSON.parse(key) as [string, string];
    const counts = files.map((file) => edits.get(file)?.length ?? 0);
    if (occurrences.length < Math.max(...counts) * 0.7) return [];
    const share = Math.min(0.99, room * shareOf(Math.min(...counts), places));
    if (!isRule(occurrences.length, Math.max(...counts), share, (common * (common - 1)) / 2)) return [];
    const [a, b] = files.map((file) => posix.basename(file));
    return [
      {
        id: idFor(`together ${a} ${b}`, files),
        kind: 'companions',
        domain: 'file-patterns',
        title: `${a} and ${b} change together`,
        trigger: `when editing \`${files[0]}\` or \`${files[1]}\``,
        action: `\`${files[0]}\` and \`${files[1]}\` usually change together. After an edit to one, look at the other.`,
        fields: { files: key },
        folders: files.map((file) => posix.dirname(file)),
        occurrences,
      },
    ];
  });
}

/** A change is the edits from one prompt or working command to the next. */
function changesOf(facts: readonly Fact[]): { files: Set<string>; first: Fact }[] {
  const changes = [];
  for (const stretch of stretchesOf(facts.filter((fact) => !isLooking(fact)))) {
    let open: { files: Set<string>; first: Fact } | undefined;
    for (const fact of stretch) {
      if (fact.kind !== 'edit') open = undefined;
      else if (!open) changes.push((open = { files: new Set(fact.parts), first: fact }));
      else for (const path of fact.parts) open.files.add(path);
    }
  }
  return changes;
}
