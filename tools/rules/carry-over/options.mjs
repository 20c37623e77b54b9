import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError, Option } from 'commander';
import { demandKnack, knackOption } from '../product.mjs';
import { MODE_NAMES } from './trial.mjs';

const SUITE = fileURLToPath(new URL('suite.json', import.meta.url));

/** Exits with a message if an option is bad. */
export function readOptions() {
  const command = new Command()
    .addOption(knackOption)
    .addOption(new Option('--mode <mode>', 'where rules learn from').choices(MODE_NAMES).default('taught'))
    .option('--only <regex>', 'only the lint rules whose names match', parsePattern, /./)
    .option('--suite <file>', 'the packages and lint rules', SUITE)
    .option('--keep', 'leave each repository, and print its path')
    .parse();

  const options = command.opts();
  demandKnack(command);
  if (!existsSync(options.suite)) command.error(`No suite at ${options.suite}. Name a file like ${SUITE}.`);
  return options;
}

function parsePattern(text) {
  try {
    return new RegExp(text);
  } catch (error) {
    throw new InvalidArgumentError(error.message);
  }
}
