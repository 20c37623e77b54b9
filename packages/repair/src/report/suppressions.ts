// ESLint can put up with the errors that are left, in a file of its own. That is for a person to choose.
import { relative } from 'node:path';
import { type CheckedTree, findEslintCalls, listFailures } from '#checks';
import { describeCommand } from '#disk';
import type { RepairStep } from '../state/step';

export function offerSuppressions(tree: CheckedTree, step: RepairStep): string | undefined {
  const linted = listFailures(tree).flatMap((failure) => {
    const [call] = findEslintCalls(failure, step.site);
    const rules =
      failure.diagnosis?.category === 'lint' ? failure.errors.flatMap(({ code }) => code ?? []) : [];
    return call && rules.length > 0 ? { failure, call, rules } : [];
  });
  if (linted.length === 0) return undefined;

  const flags = [...new Set(linted.flatMap(({ rules }) => rules))]
    .sort()
    .map((rule) => `--suppress-rule=${rule}`);
  const tasks = linted.flatMap(({ failure }) => failure.task ?? []);
  const listed = (key: 'target' | 'project') => [...new Set(tasks.map((task) => task[key]))].sort().join(',');
  const throughNx = [
    'npx',
    'nx',
    'run-many',
    '-t',
    listed('target'),
    '-p',
    listed('project'),
    '--parallel=1',
    '--',
    ...flags,
  ];
  const direct = linted
    .filter(({ failure }) => !failure.task)
    .map(({ call: { words, cwd } }) => {
      const folder = relative(step.workspace, cwd);
      const line = `${words.filter((word) => word !== '--fix').join(' ')} ${describeCommand(flags)}`;
      return folder ? `(${describeCommand(['cd', folder])} && ${line})` : line;
    });
  const commands = [...(tasks.length > 0 ? [describeCommand(throughNx)] : []), ...direct];
  return `To record ESLint's remaining errors in eslint-suppressions.json, so that only new ones fail: ${commands.join(' && ')}`;
}
