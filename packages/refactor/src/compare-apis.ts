// What a branch, or an upgrade, has done to the API of libraries.
import { groupBy } from '#disk';
import { type Declaration, hasSameText } from './api/declarations';
import { findBecameAsync } from './changes/became-async';
import type { ApiChange, Refactoring } from './model/change';
import { listOtherChanges } from './changes/others';
import { listFileMoves, listRefactorings } from './changes/refactorings';
import { findReplacement } from './changes/replacements';
import { matchFiles } from './compare/match';
import { listReorders } from './compare/reorders';
import { findForeignNames } from './prove/foreign-names';
import { Prover } from './prove/prover';
import type { ChangedFile, Workspace } from './model/workspace';

interface Interest {
  /** A package changes much that no caller uses. Of its names, only these are looked for, and changed calls. */
  names: ReadonlySet<string>;
}

export async function compareApis(workspace: Workspace, interest: Interest): Promise<ApiChange[]> {
  const changes: ApiChange[] = [];
  for (const [installed, files] of groupBy(workspace.changed.values(), (file) => file.installed?.folder)) {
    const isWanted = ({ name, exportedAs, owner }: Declaration): boolean =>
      installed === undefined ||
      [name, ...exportedAs].some((given) => interest.names.has(given) || (given === 'default' && !owner));
    const match = await matchFiles(files, isWanted);
    const pairs = match.pairs.filter(({ before, signature }) => signature ?? isWanted(before));
    const renamed = pairs
      .filter(({ before, after }) => before.name !== after.name)
      .map(({ before }) => before.name);
    const foreign =
      installed === undefined ? await findForeignNames([...new Set(renamed)], match, workspace) : undefined;
    const prover = new Prover(match, workspace, foreign);
    // A package's callers see no move within it, unless that is to another entry.
    const isSeen = ({ before, after, call }: Refactoring) =>
      installed === undefined ||
      before.name !== after.name ||
      call !== undefined ||
      workspace.changed.get(after.path)?.installed?.isElsewhere;
    const refactorings = pairs.flatMap((pair) => listRefactorings(pair, match, prover)).filter(isSeen);
    changes.push(...refactorings, ...match.pairs.flatMap(listReorders));

    const olds = [
      ...match.pairs.map(({ before }) => before),
      ...match.gone.map(({ declaration }) => declaration),
    ];
    const findFurther = (before: Declaration) => {
      const pair = match.byBefore.get(before);
      const isChanged = pair && !hasSameText(before, pair.after);
      return findReplacement(before, match, prover) ?? (isChanged ? findBecameAsync(pair) : undefined);
    };
    const further = new Map(olds.filter(isWanted).map((before) => [before, findFurther(before)]));
    changes.push(
      ...[...further.values()].flatMap((change) => change ?? []),
      ...(installed === undefined ? listFileMoves(match, refactorings) : []),
      ...listOtherChanges(match, prover, (declaration) => isWanted(declaration) && !further.get(declaration)),
    );
  }
  return changes;
}

/** Whether some callers may be wrong after these changes, and still compile. */
export async function hasNewOrder(files: readonly ChangedFile[]): Promise<boolean> {
  const { pairs } = await matchFiles(files, () => true);
  return pairs.some((pair) => pair.signature ?? listReorders(pair).length > 0);
}
