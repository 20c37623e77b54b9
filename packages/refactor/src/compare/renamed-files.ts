import { listWords, measureLikeness } from '../code/words';
import type { ChangedFile } from '../model/workspace';

const MOST_WEIGHED = 10_000;
const LEAST_LIKENESS = 0.4;

/** For each file that is gone, the new one that is most like it, if any is. Its declarations are compared as one file's. */
export function findLikelySuccessors(files: readonly ChangedFile[]): Map<string, string> {
  const gone = files.filter(({ after }) => after === undefined);
  const come = files.filter(({ before }) => before === undefined);
  if (gone.length === 0 || gone.length * come.length > MOST_WEIGHED) return new Map();
  const news = come.map(({ path, after = '' }) => ({ path, words: listWords(after) }));
  return new Map(
    gone.flatMap(({ path, before = '' }) => {
      const words = listWords(before);
      const [best] = news
        .map((candidate) => ({ path: candidate.path, likeness: measureLikeness(words, candidate.words) }))
        .sort((left, right) => right.likeness - left.likeness);
      return best && best.likeness >= LEAST_LIKENESS ? [[path, best.path] as const] : [];
    }),
  );
}
