import { planScript, copingFields, runScript, scriptsOf } from '../commands/script';
import { script } from '../fields/schemas';
import { defineKind } from './kind';

export const runKind = defineKind({
  key: 'run',
  fields: { run: script.describe('A shell command.'), ...copingFields },
  describe: ({ run }) => run,
  scripts: (spec) => scriptsOf(spec.run, spec),
  check: (spec, step) => planScript(spec.run, spec, step),
  execute: (spec, step) => runScript(spec.run, spec, step),
});
