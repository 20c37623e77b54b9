// Sets the edits of a heal against those of the real commit.
import { diffArrays } from 'diff';

/** Layout, the kind of quotes and trailing commas are no difference. */
const toWords = (text) =>
  text
    .replaceAll("'", '"')
    .replace(/,(?=\s*[)\]}])/g, '')
    .match(/[\w$]+|\S/g) ?? [];

/** Each edit is a run of removed and added words, at its place in the old text. */
function listEdits(oldText, newText) {
  const edits = [];
  let place = 0;
  let edit;
  for (const { added, removed, value } of diffArrays(toWords(oldText), toWords(newText))) {
    if (!added && !removed) edit = undefined;
    else if (!edit) edits.push((edit = { place, removed: '', added: '' }));
    if (added) edit.added = value.join(' ');
    if (removed) edit.removed = value.join(' ');
    if (!added) place += value.length;
  }
  return edits.map((found) => JSON.stringify(found));
}

/** `read(side, path)` gives a file of the `broken`, the `healed` or the `real` tree. */
export function compareEdits(paths, read) {
  const files = paths.map((path) => {
    const [ours, theirs] = ['healed', 'real'].map((side) =>
      listEdits(read('broken', path), read(side, path)),
    );
    const same = ours.filter((edit) => theirs.includes(edit)).length;
    return { path, same, onlyOurs: ours.length - same, onlyTheirs: theirs.length - same };
  });
  const sum = (key) => files.reduce((total, file) => total + file[key], 0);
  return {
    same: sum('same'),
    onlyOurs: sum('onlyOurs'),
    onlyTheirs: sum('onlyTheirs'),
    differingPaths: files.filter((file) => file.onlyOurs + file.onlyTheirs > 0).map(({ path }) => path),
  };
}
