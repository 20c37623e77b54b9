import { dirname } from 'node:path';
import type { Command } from 'commander';
import { evolve, type Filter, listWorkspaces, promoteInstincts, pruneInstincts } from '#learning';
import { count, formatBytes, oneLine } from '#tasks';
import type { Flags } from '../../flags';
import { here, printJson } from '../../output';
import { positive } from '../../flags';
import { addFilters, DRY_RUN, print, selected, share } from './view';

type Rehearsal = Flags & { dryRun?: boolean };

export function addCurate(instincts: Command): void {
  instincts
    .command('promote')
    .description('make global what two or more of your workspaces agree on')
    .argument('[id]', 'promote this one, wherever else it holds')
    .option('--min-confidence <share>', 'the least mean confidence; default: 0.8', share)
    .option(...DRY_RUN)
    .action((id: string | undefined, { json, ...options }: Rehearsal & { minConfidence?: number }) => {
      const { promoted, skipped } = promoteInstincts(here(), { id, ...options });
      if (json) return printJson({ promoted, skipped });
      const verb = options.dryRun ? 'Would promote' : 'Promoted';
      const lines = [
        ...promoted.map((one) => `${verb} ${one.id}, from ${one.workspaces.join(', ')}`),
        ...skipped.map((one) => `Skipped ${one.id}: ${one.why}`),
      ];
      print(lines.map((line) => oneLine(line)).join('\n') || 'No instinct holds in two of your workspaces.');
    });

  instincts
    .command('prune')
    .description('take out the local instincts that are stale, retired or faded')
    .option(
      '--max-age <days>',
      'a faded one stays for this long after it was last seen; default: 30',
      positive,
    )
    .option(...DRY_RUN)
    .action(({ json, ...options }: Rehearsal & { maxAge?: number }) => {
      const pruned = pruneInstincts(here(), options);
      if (json) return printJson(pruned);
      const [first] = pruned;
      if (!first) return print('There is nothing to prune.');
      print(...pruned.map(({ id, why }) => `${options.dryRun ? 'Would prune' : 'Pruned'} ${id}: ${why}`));
      if (!options.dryRun) print(`They are kept in ${dirname(first.file)}, and can be imported from there.`);
    });

  instincts
    .command('projects')
    .description('list the workspaces that you have learned in')
    .action(({ json }: Flags) => {
      const all = listWorkspaces(here());
      if (json) return printJson(all);
      for (const { id, name, remote, clones, instincts: own, observationBytes, lastSeen } of all)
        print(
          oneLine(`${name} (${[id, remote].filter(Boolean).join(', ')})`),
          `  ${count(own, 'instinct')}, ${formatBytes(observationBytes)} of observations, last seen ${lastSeen.slice(0, 10)}`,
          ...clones.map((clone) => `  ${oneLine(clone)}`),
        );
      print(`${count(selected({ scope: 'global' }).length, 'global instinct')}.`);
    });

  const evolving = instincts
    .command('evolve')
    .description('write similar instincts as skills for Claude Code, and sequences of commands as workflows')
    .option(...DRY_RUN);
  addFilters(evolving).action(({ json, dryRun, ...filter }: Rehearsal & Filter) => {
    const made = evolve(here(), selected(filter), { dryRun });
    if (json) return printJson(made);
    const lines = made.map(
      ({ file, instincts: from, status }) =>
        `${file}: ${dryRun && status === 'written' ? 'would be written' : status}, from ${count(from.length, 'instinct')}`,
    );
    print(lines.join('\n') || 'No two instincts are alike, and none is a sequence of commands.');
    if (!dryRun && made.some(({ kind }) => kind === 'workflow'))
      print("Read a workflow, then start it in the workspace's root with: knack run <file>");
  });
}
