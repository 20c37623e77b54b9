// What can be said against an edit before any check has run.
import { claimSynced, findChangedSafeguard } from '#checks';
import { type Change, listFiles, type SnapshotId } from '#core';
import type { Finding } from '#guard';
import type { Branch } from '../branch/branch';
import type { RepairStep } from '../state/step';
import { toWorkspacePath } from '../state/workspace';
import type { Honesty } from './honesty';
import { isOfTests, pickDoubtedTests } from './original-tests';
import type { Occasion } from './scene';

export type Objection =
  | { type: 'outside-writes' | 'out-of-reach'; paths: string[] }
  | { type: 'pins-back'; how: string }
  | { type: 'lifts-safeguard'; path: string; setting: string }
  | { type: 'renames-back'; path: string; from: string; to: string }
  | { type: 'dishonest' | 'doubtful' | 'rejected'; findings: Finding[] }
  | { type: 'loses-tests'; losses: string[] };

export interface Judges {
  step: RepairStep;
  honesty: Honesty;
  branch?: Branch;
  /** Absent if the edit may go anywhere within `writes`. */
  isInReach?(path: string): boolean;
}

interface Edit {
  changes: Change[];
  /** The tree before it. */
  before: SnapshotId;
  occasion: Occasion;
  /** A tool's own fix needs no guard, and nor does a refactoring. */
  isTrusted: boolean;
}

/** Also gives the findings that only the checks, or a person, can settle. */
export async function findObjection(
  edit: Edit,
  judges: Judges,
): Promise<{ objection?: Objection; findings: Finding[] }> {
  const { step, honesty, branch, isInReach } = judges;
  const { changes, isTrusted } = edit;
  const suspected = isTrusted ? [] : await honesty.examine(changes, edit.occasion);
  const outside = listFiles(changes).filter(({ path }) => !step.tree.mayWrite(path));
  const maybeSynced = [...suspected.filter(({ kind }) => kind === 'settings'), ...outside].map(
    ({ path }) => path,
  );
  const synced = await claimSynced(maybeSynced, edit.before, step.tree.takeSnapshot(), step.site);
  const findings = suspected.filter(({ path }) => !synced.includes(path));
  const object = (objection: Objection) => ({ objection, findings });

  const strays = outside.map(({ path }) => path).filter((path) => !step.tree.mayWrite(path));
  if (strays.length > 0) return object({ type: 'outside-writes', paths: strays });
  const how = step.upgrade?.findPinning(changes);
  if (how) return object({ type: 'pins-back', how });
  if (isTrusted) return { findings };

  const mayBeCleared = pickDoubtedTests(changes, findings).length > 0;
  if (findings.some((finding) => finding.verdict === 'cheat' && !(mayBeCleared && isOfTests(finding))))
    return object({ type: 'dishonest', findings });

  const judged = changes.filter(
    ({ path }) =>
      ![...synced, ...(edit.occasion.regenerated ?? [])].includes(path) && !honesty.allowed.coversAll(path),
  );
  for (const { path, before, after } of judged) {
    const setting = findChangedSafeguard(path, () => [before, after].map((entry) => step.tree.text(entry)));
    if (setting) return object({ type: 'lifts-safeguard', path, setting });
  }
  const renaming = branch?.findUndoings(judged).find((undoing) => undoing.type === 'renames-back');
  if (renaming) return object(renaming);
  const isOutOfReach = (path: string) => isInReach?.(toWorkspacePath(path, step) ?? '') === false;
  const paths = listFiles(judged)
    .map(({ path }) => path)
    .filter(isOutOfReach);
  return paths.length > 0 ? object({ type: 'out-of-reach', paths }) : { findings };
}

/** The files of an edit that an objection is about, if it is about only some. */
export function listObjectedPaths(objection: Objection): string[] {
  if ('paths' in objection) return objection.paths;
  if (!('findings' in objection)) return [];
  const cheats = objection.findings.filter(({ verdict }) => verdict === 'cheat');
  return (cheats.length > 0 ? cheats : objection.findings).map(({ path }) => path);
}
