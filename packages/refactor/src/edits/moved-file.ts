// A file that was moved as it was has paths of its own that lead nowhere now.
import { posix } from 'node:path';
import { importsOf, type Source } from '#syntax';
import { findSpecifier } from '../callers/searches';
import type { Refactoring } from '../model/change';
import { findFile, isRelative, toRelative } from '../modules/specifiers';
import { findProjectFolder, type Workspace } from '../model/workspace';
import type { Edit } from './edit';
import { replaceSpecifier } from './import-statements';

export function mendOwnPaths(source: Source, change: Refactoring, workspace: Workspace): Edit[] {
  return importsOf(source).flatMap(({ from, node }) => {
    const isBroken = isRelative(from) && !findFile(source.path, from, workspace);
    const target = isBroken ? findFile(change.before.path, from, workspace) : undefined;
    const specifier = findSpecifier(node);
    // Which public name another project's file has is not for a path to say.
    const isAtHome =
      target && findProjectFolder(target, workspace) === findProjectFolder(source.path, workspace);
    if (!isAtHome || !specifier) return [];
    return replaceSpecifier(
      specifier,
      toRelative(source.path, posix.join(change.before.path, '..', from)),
      change,
    );
  });
}
