import { join } from 'node:path';
import type { ErrorSite } from '#checks';
import { treePath } from '#disk';
import { isRuleSite } from '#learning';
import { familyOf } from '#syntax';
import type { RepairStep } from '../step';

/** Whether a rule could be learned from an error, or applied at it. */
export function suitsRules(error: ErrorSite): boolean {
  return error.path !== undefined && familyOf(error.path) !== undefined && isRuleSite(error);
}

/** The errors that suit rules, by their files' paths in the tree. */
export function sitesByFile(
  errors: readonly ErrorSite[],
  { tree, workspace }: RepairStep,
): Map<string, ErrorSite[]> {
  const files = new Map<string, ErrorSite[]>();
  const top = treePath(tree.root, workspace) ?? '';
  for (const error of errors.filter(suitsRules)) {
    const path = join(top, error.path as string).replaceAll('\\', '/');
    if (!files.get(path)?.push(error)) files.set(path, [error]);
  }
  return files;
}
