// Turns a trial into a row of counts. ../README.md defines them.
import { countDifferences } from './differences.mjs';
import { createLinter } from './linter.mjs';

export function judgeTrial({ rule, options }, { files, calls }) {
  const linter = createLinter({ [rule]: options });
  const row = {
    families: 1,
    sites: 0,
    right: 0,
    wrong: 0,
    files: files.length,
    calls: calls.length,
    draftsWrong: 0,
  };
  for (const file of files) {
    row.sites += file.sites;
    const overwrites = calls.filter(({ path }) => path === file.path);
    if (overwrites.length > 0) {
      // A draft that is undone and made again is still one draft, so a file counts at its worst.
      row.draftsWrong += Math.max(...overwrites.map(({ foundText }) => countWrong(foundText, file, linter)));
    } else if (file.finalText !== file.before) {
      const wrong = countWrong(file.finalText, file, linter);
      const left = linter.check(file.finalText, file.path).length;
      row.wrong += wrong;
      row.right += Math.max(0, file.sites - left - wrong);
    }
  }
  return row;
}

/** If the lint rule's own fix turns the text into the key, every edit in the text is right. */
function countWrong(text, { path, before, after, sites }, linter) {
  if (text === before) return 0;
  const completedText = linter.mend(text, path).output;
  return Math.min(countDifferences(completedText, after, path), sites);
}
