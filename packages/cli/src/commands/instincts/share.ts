import { existsSync } from 'node:fs';
import { Refusal, UsageError } from '#disk';
import {
  exportBlock,
  exportText,
  type Filter,
  importInstincts,
  inForce,
  learningPathsOf,
  writeUserFile,
} from '#learning';
import { count, oneLine } from '#terminal';
import type { Flags } from '../../console/flags';
import { here, printJson } from '../../console/output';
import { print, selected } from './view';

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

export function exportInstincts(flags: ExportFlags): void {
  return flags.into ? exportInto(flags.into, flags) : exportAll(flags);
}

export async function importFrom(source: string, { json, scope, ...options }: ImportFlags): Promise<void> {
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
    learningPathsOf(here()),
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
