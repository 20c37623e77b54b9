import type { Command } from 'commander';
import { isResumable } from '#core';
import { abandonRun, findRun, parseInputFlags, resumeRun, rollbackRun } from '#tasks';
import { collect, type Flags, RUN } from '../flags';
import { conduct } from '../output';

export function addRecover(program: Command): void {
  const goOn = [
    ['resume', 'go on with a run that was interrupted or waits for your edits'],
    ['approve', 'approve a waiting run, and go on with it'],
  ] as const;
  for (const [name, description] of goOn) {
    program
      .command(name)
      .description(description)
      .argument(...RUN)
      .option('--input <name=value>', 'give an input again; may be repeated', collect)
      .option('--answer <text>', 'your answer, where you are the agent')
      .option('--no-rollback', 'leave a failed run as it stands, to look at')
      .action(
        (id: string | undefined, flags: Flags & { input?: string[]; answer?: string; rollback: boolean }) => {
          const approve = name === 'approve';
          const how = {
            approve,
            answer: flags.answer,
            inputs: parseInputFlags(flags.input ?? []),
            rollback: flags.rollback,
          };
          return conduct(flags, (host, place) => {
            const run = findRun(place, id, approve ? 'waiting' : 'unfinished');
            if (!approve && !isResumable(run.state))
              process.stderr.write(
                `Run ${run.state.header.runId} has ended, so there is nothing to resume.\n`,
              );
            return resumeRun(run, how, host);
          });
        },
      );
  }

  program
    .command('rollback')
    .description('undo a run, finished or not')
    .argument(...RUN)
    .option('--reject', 'also keep its cached patches from being replayed')
    .option('--force', 'also restore files that have changed since; a rescue keeps them')
    .action((id: string | undefined, flags: Flags & { reject?: boolean; force?: boolean }) =>
      conduct(flags, (host, place) => rollbackRun(findRun(place, id), flags, host), 'rolled-back'),
    );

  program
    .command('abandon')
    .description('close an interrupted run, and keep the tree as it is')
    .argument(...RUN)
    .action((id: string | undefined, flags: Flags) =>
      conduct(flags, (host, place) => abandonRun(findRun(place, id, 'unfinished'), host), 'interrupted'),
    );
}
