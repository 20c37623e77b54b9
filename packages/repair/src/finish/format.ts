// Formats what an edit has changed, and nothing else.
import { haveChangedSince } from '#checks';
import type { Repair } from '../state/proposal';
import { chooseFormatters, findFormatters, formatTexts, type Texts } from './formatter';
import { formatOwnLines } from './own-lines';

export interface EditedText {
  /** From the workspace's root. */
  path: string;
  /** As the run found it, and as the edit did. Each is empty for a new file. */
  original: string;
  before: string;
  after: string;
}

/** One run of the formatter shows that all is well. It takes a second to learn which files were formatted before. */
export async function formatEdits(
  files: readonly EditedText[],
  { step, startedAt }: Repair,
): Promise<{ texts: Texts; fault?: string }> {
  const { tree, place } = step;
  const candidates = findFormatters(
    files.map(({ path }) => path),
    step.workspace,
  );
  if (candidates.size === 0) return { texts: new Map() };
  const trustsPackagesOf = (time: number) => time > startedAt && !haveChangedSince(step.workspace, time);
  const request = { pool: place.pool, linksPackages: true, trustsPackagesOf };
  const copy = tree.isolated || tree.isUnattended ? undefined : await tree.openCopy(request);
  try {
    const where = copy ? step.moveInto(copy) : step;
    const edited = new Map(files.map(({ path, after }) => [path, after]));
    const formatters = await chooseFormatters(edited, candidates, where);
    const format = (chosen: readonly EditedText[], side: 'before' | 'after') =>
      formatTexts(
        new Map(chosen.filter((file) => file[side]).map((file) => [file.path, file[side]])),
        formatters,
        where,
      );
    const { formatted, fault } = await format(files, 'after');
    const untidy = files.filter(({ path, after }) => after && formatted.get(path) !== after);
    const { formatted: formattedBefore } = await format(untidy, 'before');

    const texts: Texts = new Map();
    const partly: EditedText[] = [];
    for (const file of untidy) {
      const { path, before } = file;
      const versions = {
        ...file,
        formatted: String(formatted.get(path)),
        formattedBefore: formattedBefore.get(path) ?? before,
      };
      if (versions.formattedBefore === before) texts.set(path, versions.formatted);
      // A formatter with no settings may have come with another package, and be of no use to anyone here.
      else if (formatters.get(path)?.use.config) partly.push({ ...file, after: formatOwnLines(versions) });
    }
    // A bracket that the formatter adds may close on a line that is not ours. The code is the same if its layout is.
    const { formatted: proofs } = await format(partly, 'after');
    for (const { path, after } of partly)
      if (proofs.get(path) === formatted.get(path)) texts.set(path, after);
    return { texts, fault };
  } finally {
    copy?.release();
  }
}
