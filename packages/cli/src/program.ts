import { Command } from 'commander';
import { version } from '#store';
import { addApply } from './commands/apply';
import { addCi } from './commands/ci';
import { addCompare } from './commands/compare';
import { addDiagnose } from './commands/diagnose';
import { addDoctor } from './commands/doctor';
import { addExec } from './commands/exec';
import { addGc } from './commands/gc';
import { addHooks } from './commands/hooks';
import { addInspect } from './commands/inspect';
import { addInstincts } from './commands/instincts';
import { addLearn } from './commands/learn';
import { addMcp } from './commands/mcp';
import { addObserve } from './commands/observe';
import { addRecover } from './commands/recover';
import { addReport } from './commands/report';
import { addRun } from './commands/run';

export const program = new Command('knack')
  .description('Run workflows that keep their edits only if the checks pass, and look at or undo their runs.')
  .version(version())
  .enablePositionalOptions()
  .showSuggestionAfterError()
  .exitOverride();

for (const add of [
  addRun,
  addRecover,
  addInspect,
  addApply,
  addExec,
  addDiagnose,
  addHooks,
  addLearn,
  addInstincts,
  addObserve,
  addMcp,
  addCompare,
  addReport,
  addCi,
  addDoctor,
  addGc,
])
  add(program);
for (const command of program.commands.flatMap((one) => (one.commands.length > 0 ? one.commands : one)))
  command.option('--json', 'print one JSON value; progress goes to stderr');
