// The syntax of every command. This folder imports nothing heavy; what a command does is in `../commands`.
import { Command } from 'commander';
import { version } from '#config';
import { addDiagnosisCommands } from './diagnosis';
import { addGuardCommands } from './guard';
import { addLearningCommands } from './learning';
import { addMeasuringCommands } from './measuring';
import { addRunCommands } from './runs';
import { addUpkeepCommands } from './upkeep';

export const program = new Command('knack')
  .description('Run workflows that keep their edits only if the checks pass, and look at or undo their runs.')
  .version(version())
  .enablePositionalOptions()
  .showSuggestionAfterError()
  .exitOverride();

addRunCommands(program);
addGuardCommands(program);
addDiagnosisCommands(program);
addLearningCommands(program);
addMeasuringCommands(program);
addUpkeepCommands(program);

for (const command of program.commands.flatMap((one) => (one.commands.length > 0 ? one.commands : one)))
  command.option('--json', 'print one JSON value; progress goes to stderr');
