// A change that is no refactoring has no edit of its own. The callers that the branch has updated show one.
import { identifyError } from '#checks';
import { isRefactoring, listUpdatedCallers } from '#refactor';
import { relearnRules } from '../lessons/learn';
import { suitsRules } from '../rules/sites';
import type { Repair } from '../state/proposal';
import { listOpenErrors } from '../state/queries';
import { toTreePath } from '../state/workspace';
import type { Analysis } from './library-changes';

export async function learnFromBranch({ changes, workspace }: Analysis, repair: Repair): Promise<void> {
  const { state, step } = repair;
  const errors = listOpenErrors(state).filter(suitsRules);
  const titles = new Set(errors.map(({ cause }) => cause));
  const others = changes.filter((change) => !isRefactoring(change) && titles.has(change.title));
  if (others.length === 0 || state.experience.examples) return;

  const byCode = new Map(errors.map((error) => [error.code, error]));
  const callers = await listUpdatedCallers(others, workspace);
  state.experience.examples = callers.flatMap(({ path, before, after, errors: found }) => {
    const sites = found.flatMap(({ code, message, place }) => {
      const alike = byCode.get(`TS${code}`);
      return alike
        ? identifyError({ ...alike, file: path, path, line: place?.line, column: place?.column, message })
        : [];
    });
    const store = (text: string) => step.tree.rewrite([{ path: toTreePath(path, step), text }]).at(-1)?.after;
    const change = { path: toTreePath(path, step), before: store(before), after: store(after) };
    return sites.length > 0 ? { change, sites, hasOtherFixes: sites.length < found.length } : [];
  });
  if (state.experience.examples.length > 0) await relearnRules(repair);
}
