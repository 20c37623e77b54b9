import { existsSync, writeFileSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { readSaved, treePath } from '#disk';
import type { Installation } from './installation';

/**
 * pnpm writes the way to a package outside the tree from where it installs. In a copy that is not the way from the
 * user's tree, which the lockfile is meant for.
 */
export function pointFromOrigin(
  { folder, lockfile, manager }: Installation,
  tree: { root: string; origin: string },
): void {
  const text = manager.program === 'pnpm' ? readSaved(lockfile) : undefined;
  if (text === undefined) return;
  const home = resolve(tree.origin, relative(tree.root, folder));
  const mended = text.replace(/(?<=\bfile:)\.\.\/[^\n(),}']*?(?=[(),}']|:?$|: )/gm, (path) => {
    const target = resolve(folder, path);
    const isOutside = existsSync(target) && treePath(tree.root, target) === undefined;
    return isOutside ? relative(home, target).replaceAll(sep, '/') : path;
  });
  if (mended !== text) writeFileSync(lockfile, mended);
}
