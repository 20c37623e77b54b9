import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError, Option } from 'commander';
import { repository } from '../../scratch.mjs';
import { demandKnack, knackOption } from '../product.mjs';
import { locateTsc } from './compiler.mjs';
import { listFamilies } from './family.mjs';

const FAMILIES = fileURLToPath(new URL('families', import.meta.url));
const TYPESCRIPT = join(repository, 'node_modules/typescript');

/** Exits with a message if an option is bad. */
export function readOptions() {
  const command = new Command()
    .addOption(knackOption)
    .option('--families <names>', 'only these, with commas between them', (names) => names.split(','))
    .option('--folder <folder>', 'where the families are', parsePath, FAMILIES)
    .option('--typescript <package>', "a TypeScript package's folder", parsePath, TYPESCRIPT)
    .addOption(
      new Option('--agent <mode>', 'what the agent mends').choices(['sites', 'file']).default('sites'),
    )
    .option('--copies <count>', 'repeat every consumer', parseWholeNumber, 1)
    .option('--seed <number>', 'shuffle the folders', parseWholeNumber, 0)
    .option('--prove', 'only prove the families')
    .option('--show', 'print each wrong edit')
    .option('--keep <folder>', 'leave the projects, prompts and logs in this empty folder', parsePath)
    .parse();

  const options = command.opts();
  if (!options.prove) demandKnack(command);
  if (!existsSync(locateTsc(options.typescript))) {
    command.error(`No TypeScript at ${options.typescript}. Name one with --typescript.`);
  }
  if (options.keep && existsSync(options.keep) && readdirSync(options.keep).length > 0) {
    command.error(`${options.keep} is not empty. Give --keep a new or empty folder.`);
  }
  return { ...options, families: selectFamilies(command) };
}

function selectFamilies(command) {
  const { folder, families } = command.opts();
  const knownNames = existsSync(folder) ? listFamilies(folder) : [];
  if (knownNames.length === 0)
    command.error(`No families in ${folder}. Give --folder a folder of .txt files.`);
  if (!families) return knownNames;
  const unknownName = families.find((name) => !knownNames.includes(name));
  if (unknownName !== undefined)
    command.error(`No family "${unknownName}". There are: ${knownNames.join(', ')}.`);
  return [...new Set(families)];
}

function parsePath(text) {
  return resolve(text);
}

function parseWholeNumber(text) {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number, such as 4.');
  return Number(text);
}
