import { Argument, type Command, Option } from 'commander';
import { action } from './action';
import { list, positive } from './values';

export function addMeasuringCommands(program: Command): void {
  const instincts = new Option('--instincts <use>', '"both" measures what lessons are worth; default: off');
  program
    .command('compare')
    .description('run agents on a battery of scenarios, and say which does better')
    .option('--agents <names>', 'as in local,claude,none; default: all of .knack/config.json, and none', list)
    .option('--scenarios <names>', 'names, or repair, edit, answer, standard, own; default: all', list)
    .option('--repeats <count>', 'how often each runs each; default: 3', positive)
    .addOption(instincts.choices(['off', 'on', 'both']))
    .option('--budget <limits>', 'start no trial past these, as in usd=2,time=20m')
    .option('--fresh', 'start again, even if the same comparison was cut off')
    .option('--prove', 'compare nothing, and check that each scenario fails as given and passes when solved')
    .option('--add-fix <id>', 'compare nothing, and make a scenario of this fix of "knack fixes --json"')
    .option('--name <name>', 'the name of that scenario')
    .action(action('compare', 'compare'));

  program
    .command('report')
    .description('write runs, instincts, savings, benchmarks and the comparison as one HTML file')
    .option('-o, --output <file>', 'default: .knack/out/report/index.html')
    .action(action('report', 'report'));

  program
    .command('advise')
    .description('say what the history of runs suggests, with the evidence and the gain')
    .action(action('report', 'printAdvice'));

  program
    .command('ci')
    .description('write a Markdown summary and annotations for GitHub Actions')
    .addArgument(new Argument('<subject>', 'the latest run').choices(['run']))
    .option('--to <folder>', "also write summary.md, the instincts and a successful run's heal.patch there")
    .action(action('ci', 'reportToCi'));
}
