import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { Refusal, UsageError } from '#core';
import {
  exportBlock,
  exportText,
  type Filter,
  importInstincts,
  inForce,
  storedHome,
  writeUserFile,
} from '#learning';
import { count, oneLine } from '#tasks';
import type { Flags } from '../../flags';
import { here, printJson } from '../../output';
import { addFilters, DRY_RUN, print, selected, share } from './view';

interface ImportFlags extends Flags {
  dryRun?: boolean;
  force?: boolean;
  minConfidence?: number;
  scope?: string;
  project?: string;
}

interface ExportFlags extends Flags, Filter {
  output?: string;
  into?: string;
  force?: boolean;
  dryRun?: boolean;
}

export function addShare(instincts: Command): void {
  instincts
    .command('import')
    .description("take in instincts, ours or everything-claude-code's")
    .argument('<source>', 'a file, a folder or an http(s) address')
    .option(...DRY_RUN)
    .option('--force', 'replace one with the same id even if that has the higher confidence')
    .option('--min-confidence <share>', 'skip those below this confidence', share)
    .addOption(
      new Option('--scope <scope>', 'where they hold; default: workspace').choices(['workspace', 'global']),
    )
    .addOption(new Option('--project <name>', 'let them hold only in this Nx project').conflicts('scope'))
    .action(importFrom);

  const exporting = instincts
    .command('export')
    .description('print instincts as one file, or put the best in a file that agents read')
    .option('-o, --output <file>', 'write them to this file')
    .option('--force', 'replace that file if it is there')
    .addOption(
      new Option('--into <file>', 'keep a marked block in this file, such as AGENTS.md').conflicts('output'),
    )
    .option(...DRY_RUN);
  addFilters(exporting).action((flags: ExportFlags) =>
    flags.into ? exportInto(flags.into, flags) : exportAll(flags),
  );
}

async function importFrom(source: string, { json, scope, ...options }: ImportFlags): Promise<void> {
  const report = await importInstincts(here(), source, { ...options, global: scope === 'global' });
  if (json) return printJson(report);
  const { added, updated, skipped } = report;
  const [add, update] = options.dryRun ? ['Would add', 'Would update'] : ['Added', 'Updated'];
  print(
    ...added.map((id) => `${add} ${id}`),
    ...updated.map((id) => `${update} ${id}`),
    ...skipped.map(({ id, why }) => oneLine(`Skipped ${id ? `${id}: ` : ''}${why}`)),
    `${added.length} new, ${updated.length} updated, ${skipped.length} skipped.`,
  );
}

function exportAll({ json, output, force, dryRun, ...filter }: ExportFlags): void {
  const all = selected(filter);
  if (all.length === 0) throw new Refusal('No instinct matches, so nothing was exported.');
  const [ids, text] = [all.map(({ id }) => id), exportText(all)];
  if (output === undefined) return json ? printJson({ instincts: ids, text }) : print(text.trimEnd());
  if (existsSync(output) && !force) throw new UsageError(`${output} exists already. --force replaces it.`);
  if (!dryRun) writeUserFile(output, text);
  if (json) printJson({ instincts: ids, file: output });
  else print(`${dryRun ? 'Would write' : 'Wrote'} ${count(ids.length, 'instinct')} to ${output}.`);
}

function exportInto(file: string, { json, dryRun, minConfidence = 0.7, ...filter }: ExportFlags): void {
  const all = inForce(
    storedHome(here()),
    selected({ status: 'active', minConfidence, ...filter }),
    filter.project,
  );
  if (all.length === 0)
    throw new Refusal(
      `No active instinct has a confidence of ${minConfidence} or more, so ${file} was not changed.`,
    );
  const { ids, block, changed } = exportBlock(file, all, { dryRun });
  if (json) printJson({ instincts: ids, file, changed });
  else
    print(
      dryRun
        ? block
        : `${file} ${changed ? 'now has' : 'has already'} ${ids.length} of ${count(all.length, 'instinct')}.`,
    );
}
