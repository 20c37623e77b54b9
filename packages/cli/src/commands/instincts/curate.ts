import { dirname } from 'node:path';
import { evolve, type Filter, listWorkspaces, promoteInstincts, pruneInstincts } from '#learning';
import { count, formatBytes, oneLine } from '#terminal';
import type { Flags } from '../../console/flags';
import { here, printJson } from '../../console/output';
import { print, selected } from './view';

type Rehearsal = Flags & { dryRun?: boolean };

export function promote(
  id: string | undefined,
  { json, ...options }: Rehearsal & { minConfidence?: number },
): void {
  const { promoted, skipped } = promoteInstincts(here(), { id, ...options });
  if (json) return printJson({ promoted, skipped });
  const verb = options.dryRun ? 'Would promote' : 'Promoted';
  const lines = [
    ...promoted.map((one) => `${verb} ${one.id}, from ${one.workspaces.join(', ')}`),
    ...skipped.map((one) => `Skipped ${one.id}: ${one.why}`),
  ];
  print(lines.map((line) => oneLine(line)).join('\n') || 'No instinct holds in two of your workspaces.');
}

export function prune({ json, ...options }: Rehearsal & { maxAge?: number }): void {
  const pruned = pruneInstincts(here(), options);
  if (json) return printJson(pruned);
  const [first] = pruned;
  if (!first) return print('There is nothing to prune.');
  print(...pruned.map(({ id, why }) => `${options.dryRun ? 'Would prune' : 'Pruned'} ${id}: ${why}`));
  if (!options.dryRun) print(`They are kept in ${dirname(first.file)}, and can be imported from there.`);
}

export function printWorkspaces({ json }: Flags): void {
  const all = listWorkspaces(here());
  if (json) return printJson(all);
  for (const { id, name, remote, clones, instincts: own, observationBytes, lastSeen } of all)
    print(
      oneLine(`${name} (${[id, remote].filter(Boolean).join(', ')})`),
      `  ${count(own, 'instinct')}, ${formatBytes(observationBytes)} of observations, last seen ${lastSeen.slice(0, 10)}`,
      ...clones.map((clone) => `  ${oneLine(clone)}`),
    );
  print(`${count(selected({ scope: 'global' }).length, 'global instinct')}.`);
}

export function evolveInstincts({ json, dryRun, ...filter }: Rehearsal & Filter): void {
  const made = evolve(here(), selected(filter), { dryRun });
  if (json) return printJson(made);
  const lines = made.map(
    ({ file, instincts: from, status }) =>
      `${file}: ${dryRun && status === 'written' ? 'would be written' : status}, from ${count(from.length, 'instinct')}`,
  );
  print(lines.join('\n') || 'No two instincts are alike, and none is a sequence of commands.');
  if (!dryRun && made.some(({ kind }) => kind === 'workflow'))
    print("Read a workflow, then start it in the workspace's root with: knack run <file>");
}
