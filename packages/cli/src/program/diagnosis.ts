import { type Command, Option } from 'commander';
import { action } from './action';
import { positive, whole } from './values';

export function addDiagnosisCommands(program: Command): void {
  const exec = program
    .command('exec')
    .description('run a command, print the digest of its output, and exit as it did')
    .usage('[options] -- <command...>')
    .argument('<command...>', 'a program and its arguments, or one quoted line for the shell')
    .option('--no-instincts', 'show no known fix')
    .passThroughOptions();
  addDigestOptions(exec).action(action('exec', 'exec'));

  const jsonl = new Option(
    '--jsonl',
    'read one {command, exitCode, output} a line, and print a diagnosis for each',
  );
  const diagnose = program
    .command('diagnose')
    .description("say whether a command's output, read from stdin, shows a failure, and why")
    .addOption(jsonl.conflicts(['command', 'exitCode', 'format', 'budget']))
    .option('--command <line>', 'the command that printed it')
    .option('--exit-code <code>', 'how that command exited', whole);
  addDigestOptions(diagnose).action(action('diagnose', 'diagnoseInput'));
}

function addDigestOptions(command: Command): Command {
  return command
    .addOption(new Option('--format <format>', 'of the digest').choices(['text', 'markdown', 'json']))
    .option('--budget <characters>', 'the most that the digest may take (default: 4000)', positive);
}
