import type { SnapshotId } from '#core';
import { isWithin, listPaths } from '#disk';
import type { RepairStep } from '../step';

const REPORT =
  /(^|\/)(coverage|test-results|test-output|playwright-report)\/|(^|\/)(junit|test-report)[^/]*\.xml$|\.(log|tsbuildinfo)$|cache$/;

/**
 * Takes back the untracked files that a round of checks wrote, such as junit.xml, which would otherwise be in the patch.
 * Where a person may be saving files too, it takes only those that are named like reports. Gives the tree afterwards.
 */
export function discardByproducts({ tree, place }: RepairStep, before: SnapshotId): SnapshotId {
  const after = tree.takeSnapshot();
  if (after.content === before.content) return after;
  const isAlone = tree.isolated || tree.isUnattended;
  const changes = tree.changes(before, after);
  const tracked = new Set(listPaths(place.root, ['ls-files', '-z']));
  const files = changes.filter(
    ({ path, after: entry }) =>
      entry?.type === 'file' && !tracked.has(path) && (isAlone || REPORT.test(path)),
  );
  // A file that an editor has just made, and that a check then formats, is no report.
  const reports = files.filter(({ path, before: entry }) => !entry || REPORT.test(path));
  if (reports.length === 0) return after;

  const others = changes.filter((change) => change.after?.type !== 'folder' && !reports.includes(change));
  const folders = changes.filter(
    ({ path, before: old, after: entry }) =>
      !old && entry?.type === 'folder' && !others.some((other) => isWithin(path, other.path)),
  );
  tree.discard([...folders, ...reports]);
  return tree.takeSnapshot();
}
