import { type Command, Option } from 'commander';
import type { CompareRequest } from '#lab';
import { count, parseBudgetFlag } from '#tasks';
import type { Flags } from '../flags';
import { here, printJson, withSignal } from '../output';
import { positive } from '../flags';

type CompareFlags = Flags &
  Omit<CompareRequest, 'budget'> & { budget?: string; addFix?: string; name?: string; prove?: boolean };

const list = (text: string) => text.split(',').map((word) => word.trim());

export function addCompare(program: Command): void {
  program
    .command('compare')
    .description('run agents on a battery of scenarios, and say which does better')
    .option('--agents <names>', 'as in local,claude,none; default: all of .knack/config.json, and none', list)
    .option('--scenarios <names>', 'names, or repair, edit, answer, standard, own; default: all', list)
    .option('--repeats <count>', 'how often each runs each; default: 3', positive)
    .addOption(
      new Option('--instincts <use>', '"both" measures what lessons are worth; default: off').choices([
        'off',
        'on',
        'both',
      ]),
    )
    .option('--budget <limits>', 'start no trial past these, as in usd=2,time=20m')
    .option('--fresh', 'start again, even if the same comparison was cut off')
    .option('--prove', 'compare nothing, and check that each scenario fails as given and passes when solved')
    .option('--add-fix <id>', 'compare nothing, and make a scenario of this fix of "knack fixes --json"')
    .option('--name <name>', 'the name of that scenario')
    .action(async ({ json, addFix, name, prove, budget, ...request }: CompareFlags) => {
      const lab = await import('#lab');
      if (addFix !== undefined) {
        const file = await withSignal((signal) => lab.addScenario(here(), addFix, name, signal));
        return json ? printJson({ file }) : void process.stdout.write(`Wrote ${file}.\n`);
      }
      if (prove) {
        const proven = await withSignal((signal) => lab.proveScenarios(here(), request.scenarios, signal));
        return json
          ? printJson({ proven })
          : void process.stdout.write(`Proven: ${count(proven.length, 'scenario')}.\n`);
      }
      const standings = await withSignal((signal) =>
        lab.compare(
          here(),
          { ...request, budget: parseBudgetFlag(budget) },
          { signal, progress: process.stderr },
        ),
      );
      if (json) printJson(standings);
      else process.stdout.write(lab.renderStandings(standings));
    });
}
