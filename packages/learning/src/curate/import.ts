import { existsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { checkText, InputError, MAX_TEXT_BYTES, readText } from '#config';
import { createScrubber } from '#diagnose';
import { listFolder, messageOf, type WorkspacePaths } from '#disk';
import { dayOf } from '../instincts/confidence';
import { type Instinct, parseInstincts, renderInstinct } from '../instincts/file';
import { isInstinctFile, LARGEST_FILE, type Library } from '../instincts/library';
import { setAside } from '../instincts/unlearn';
import { replace } from '../record/files';
import { opened } from './manage';

interface ImportOptions {
  dryRun?: boolean;
  /** Replace one with the same id even if that has the higher confidence. */
  force?: boolean;
  minConfidence?: number;
  global?: boolean;
  project?: string;
}

interface ImportReport {
  added: string[];
  updated: string[];
  skipped: { id?: string; why: string }[];
}

interface Read {
  instinct: Instinct;
  from: string;
}

/** From a file, a folder or an address. Each instinct gets a file of its own, so none can cost a neighbour. */
export async function importInstincts(
  place: WorkspacePaths,
  source: string,
  options: ImportOptions,
): Promise<ImportReport> {
  const { all, faults } = await readAll(source);
  if (all.length === 0) throw new InputError(faults.join('\n') || `${source} holds no instinct.`);
  const report: ImportReport = { added: [], updated: [], skipped: faults.map((why) => ({ why })) };
  // Two ids that differ only in case would be one file on macOS and Windows.
  const best = new Map<string, Read>();
  for (const one of all.toSorted((a, b) => b.instinct.confidence - a.instinct.confidence)) {
    const { id } = one.instinct;
    if (best.has(id.toLowerCase()))
      report.skipped.push({ id, why: 'another with this id comes first, or has a higher confidence' });
    else best.set(id.toLowerCase(), one);
  }
  opened(place, (library) => {
    for (const one of all.filter((read) => best.get(read.instinct.id.toLowerCase()) === read)) {
      const outcome = take(library, one, options);
      if (typeof outcome === 'string') report[outcome].push(one.instinct.id);
      else report.skipped.push({ id: one.instinct.id, ...outcome });
    }
  });
  return report;
}

function take(
  library: Library,
  { instinct, from }: Read,
  options: ImportOptions,
): 'added' | 'updated' | { why: string } {
  const { dryRun, force, minConfidence = 0, global, project } = options;
  const { id, confidence } = instinct;
  const folder = global ? library.global : library.local;
  const file = join(folder, `${id}.md`);
  const [known] = library.find(`id = ? AND folder ${global ? '=' : '!='} ?`, id, library.global);
  if (confidence < minConfidence) return { why: `its confidence is below ${minConfidence}` };
  if (existsSync(join(library.rejected, `${id}.md`))) return { why: 'it was rejected here' };
  if (known?.approved) return { why: `the team has it, as ${known.file}` };
  if (known && !force && confidence <= known.stated)
    return { why: `it is here already, with a confidence of ${known.stated}. --force replaces it` };
  if (known?.file !== file && existsSync(file))
    return { why: `${file} is another instinct, or cannot be read` };

  const { project: own, ...rest } = instinct.fields;
  const bound = global ? undefined : (project ?? own);
  const fields = {
    ...rest,
    ...(bound && { project: bound }),
    imported: dayOf(Date.now()),
    imported_from: rest.imported_from ?? from,
  };
  const text = renderInstinct(createScrubber(process.env).value({ ...instinct, fields }));
  if (Buffer.byteLength(text) > LARGEST_FILE) return { why: 'it is past the limit of 256 kB' };
  if (!dryRun) {
    if (known) setAside(library.paths, known, 'replaced');
    replace(library.paths, file, text);
  }
  return known ? 'updated' : 'added';
}

async function readAll(source: string): Promise<{ all: Read[]; faults: string[] }> {
  const isFolder = statSync(source, { throwIfNoEntry: false })?.isDirectory();
  const names = isFolder ? filesBelow(source) : [source];
  const found = { all: [] as Read[], faults: [] as string[] };
  for (const name of names) {
    const isAddress = /^https?:\/\//i.test(name);
    const shown = isAddress ? name.replace(/\/\/[^/]*@/, '//').replace(/[?#].*/, '') : name;
    try {
      const { instincts, faults } = parseInstincts(
        isAddress ? await download(name, shown) : readText(name, name),
        shown,
      );
      for (const instinct of instincts)
        found.all.push({ instinct, from: isAddress ? shown : basename(name) });
      found.faults = found.faults.concat(faults);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      found.faults.push(error.message);
    }
  }
  return found;
}

/** One level down too, where everything-claude-code has `personal` and `inherited`. */
function filesBelow(folder: string): string[] {
  return listFolder(folder)
    .flatMap((name) => [
      name,
      ...(name.startsWith('.') ? [] : listFolder(join(folder, name)).map((one) => join(name, one))),
    ])
    .filter((path) => isInstinctFile(basename(path)))
    .map((path) => join(folder, path));
}

async function download(address: string, shown: string): Promise<string> {
  const chunks = [];
  try {
    const response = await fetch(address, { signal: AbortSignal.timeout(30_000) });
    if (!response.ok) throw new Error(`it answered ${response.status}`);
    let size = 0;
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      if ((size += chunk.length) > MAX_TEXT_BYTES) throw new Error('it is past the limit of 1 MB');
      chunks.push(chunk);
    }
  } catch (error) {
    const why = messageOf((error as Error).cause ?? error).replaceAll(address, shown);
    throw new InputError(`${shown} cannot be fetched: ${why}.`);
  }
  return checkText(Buffer.concat(chunks), shown);
}
