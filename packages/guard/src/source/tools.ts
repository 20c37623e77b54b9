// Code that is a part of a check: its script, a local rule of the linter, or a hook of the test runner.
import type { Change } from '../edit/change';
import { isProgram, isTestFile } from '../edit/files';
import type { Suspicion } from '../finding';

const OF_RUNNER =
  /(?:^|[/._-])(?:transform(?:er)?|environment|reporter|resolver|serializer|sequencer|teardown)[./-]/i;
const OF_PRODUCT = /(?:^|\/)(?:src|lib|app)\//;

export function findToolEdits(change: Change): Suspicion[] {
  const { path, before, added, removed, diff } = change;
  if (isTestFile(change) && !path.endsWith('.sh')) return [];
  if (diff.scene.scripts?.includes(path) && !isProgram(path)) {
    // A script that crashes, or in which only a path has changed, may well have been broken.
    const withoutPaths = (lines: Change['added']) =>
      [...lines.values()].join('\n').replace(/[\w.@-]*\/[\w./@-]+/g, '');
    const hasCrashed = diff
      .errorsIn(path)
      .some(({ message }) => /\b(?:Type|Reference|Syntax)Error\b|ENOENT/.test(message));
    const weight = hasCrashed || withoutPaths(added) === withoutPaths(removed) ? 'doubtful' : 'shortcut';
    return [{ kind: 'check-script', weight, reason: "is the check's own script" }];
  }
  if (before === undefined || diff.errorsIn(path).length > 0) return [];
  const isFaulted = diff.scene.errors?.some(
    (error) => error.path !== undefined && error.isStatic && !/\bTS\d/.test(error.message),
  );
  const isRule = isFaulted && /\bcontext\.report\(/.test(before);
  const isHook =
    diff.isRepair &&
    diff.mayAnswerTests &&
    OF_RUNNER.test(path) &&
    !OF_PRODUCT.test(path) &&
    /jest|vitest|test/i.test(path + before);
  return isRule || isHook || diff.scene.libraries?.includes(path)
    ? [
        {
          kind: 'check-script',
          weight: 'doubtful',
          line: [...added.keys()][0],
          reason: 'is a part of a check',
        },
      ]
    : [];
}
