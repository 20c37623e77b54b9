import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { InputError, suggest } from '#config';
import { CONFIG_FILE } from '#disk';
import { planScript, copingFields, runScript, scriptsOf } from '../commands/script';
import { text } from '../fields/schemas';
import { defineKind, type Setting } from './kind';

export const commandKind = defineKind({
  key: 'command',
  fields: {
    command: text.describe(`The name of a command in ${CONFIG_FILE}, such as test.`),
    ...copingFields,
  },
  describe: ({ command }) => command,
  bind({ command }, { config, folder, place }) {
    const matching = Object.values(config.commands).filter(
      ({ files }) => files.length === 0 || files.some((file) => existsSync(join(folder, file))),
    );
    const found = matching.find(({ run }) => Object.hasOwn(run, command))?.run[command];
    if (found) return found;
    const example = `"commands": { "node": { "files": ["package.json"], "run": { "${command}": "npm run ${command}" } } }`;
    throw new InputError(
      `${CONFIG_FILE} names no command "${command}" for a project like ${relative(place.workspace, folder) || 'this'}.` +
        (suggest(
          command,
          matching.flatMap(({ run }) => Object.keys(run)),
        ) || ` Add one: ${example}`),
    );
  },
  scripts: (spec, { commands }) =>
    Object.values(commands).flatMap(({ run }) => scriptsOf(run[spec.command] ?? '', spec)),
  words: () => [CONFIG_FILE],
  check: (spec, step) => planScript(step.bound, spec, step),
  execute: (spec, step) => runScript(step.bound, spec, step),
});

/** The scripts behind some names. Throws an `InputError` for one that the project lacks. */
export function bindCommands(names: readonly string[] = [], setting: Setting): unknown[] {
  return names.map((command) => commandKind.bind?.({ command }, setting));
}
