import type { Command } from 'commander';
import { applyGiven, count, extractGiven, oneLine, parseInputFlags } from '#tasks';
import { collect, type Flags } from '../flags';
import { conduct, here, printJson } from '../output';

export function addApply(program: Command): void {
  program
    .command('apply')
    .description("apply a proposed patch, a failed run's attempt, or a rescue")
    .argument('[run or patch]', 'a run id, a rescue id or a patch file; default: the latest run')
    .option('--no-verify', "skip the workflow's checks")
    .option('--input <name=value>', 'give an input that the checks need; may be repeated', collect)
    .option('--into <folder>', 'write the files to a new folder, and leave the tree alone')
    .action(
      async (
        given: string | undefined,
        flags: Flags & { verify: boolean; input?: string[]; into?: string },
      ) => {
        const { verify, into, input = [] } = flags;
        const request = { place: here(), cwd: process.cwd(), given, verify, inputs: parseInputFlags(input) };
        if (into === undefined) return conduct(flags, (host) => applyGiven(request, host));
        const files = extractGiven(request, into);
        if (flags.json) printJson({ into, files });
        else process.stdout.write(`Wrote ${count(files.length, 'file')} to ${oneLine(into)}\n`);
      },
    );
}
