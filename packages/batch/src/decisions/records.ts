// Decision records as files: where a repository keeps them, how it numbers them, and their status.
import { posix } from 'node:path';
import { InputError } from '#config';

const USUAL_FOLDERS = [
  'docs/adr',
  'doc/adr',
  'docs/adrs',
  'docs/decisions',
  'docs/architecture/decisions',
  'doc/architecture/decisions',
  'adr',
  'decisions',
];
const NAME = /^([a-z]*[-_]?)(\d+)([-_]).*\.md$/i;
/** MADR's front matter, its older list item, and Nygard's heading. */
const STATUS = /^((?:[*-] +)?\**status\**:\** *|#+ *status\s*\n\s*)([^\n]*)/im;

export type Status = 'proposed' | 'accepted' | 'rejected' | 'superseded';

const NEXT: Record<string, Status[]> = {
  proposed: ['accepted', 'rejected', 'superseded'],
  accepted: ['superseded'],
  rejected: ['proposed'],
  superseded: [],
};

/** The workspace's files, on disk or in a generator's tree. Paths start at its root. */
export interface Shelf {
  list(folder: string): string[];
  read(file: string): string | undefined;
}

export function folderOfRecords(shelf: Shelf, given?: string): string {
  const named = given ?? shelf.read('.adr-dir')?.trim();
  const folder = named
    ? posix.normalize(named).replace(/\/$/, '')
    : USUAL_FOLDERS.find((one) => recordsIn(shelf, one).length > 0);
  if (/^(\/|\w:|\.\.(\/|$)|\.git(\/|$))/.test(folder ?? ''))
    throw new InputError(`The folder for decision records, "${named}", must be inside the workspace.`);
  return folder ?? 'docs/adr';
}

export function slugOf(title: string): string {
  const words = title
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[\p{L}\d]+/gu) ?? ['decision'];
  return words.join('-').slice(0, 60).replace(/-$/, '').toWellFormed();
}

export function nextRecord(shelf: Shelf, folder: string, title: string): string {
  const { prefix = '', digits = '0000', joint = '-' } = recordsIn(shelf, folder).at(-1) ?? {};
  const byDate = /^20\d{6}$/.test(digits);
  const number = byDate
    ? today().replaceAll('-', '')
    : String(Number(digits) + 1).padStart(digits.length, '0');
  const file = posix.join(folder, `${prefix}${number}${joint}${slugOf(title)}.md`);
  if (shelf.read(file) !== undefined) throw new InputError(`${file} exists already. Choose another title.`);
  return file;
}

export function findRecord(shelf: Shelf, folder: string, number: string): string {
  const found = recordsIn(shelf, folder).filter(
    ({ name, digits }) => name === posix.basename(number) || Number(digits) === Number(number),
  );
  if (found.length !== 1)
    throw new InputError(
      `${folder} has ${found.length || 'no'} records "${number}". Give one's number or file name.`,
    );
  return posix.join(folder, found[0]?.name ?? '');
}

/** A record's text with its status changed. `by` is the file that supersedes it. */
export function withStatus(file: string, text: string, status: Status, by?: string): string {
  const [, lead, current = ''] = STATUS.exec(text) ?? [];
  if (lead === undefined) throw new InputError(`${file} has no status to change.`);
  const from = /\w+/.exec(current)?.[0].toLowerCase() ?? '';
  const allowed = Object.hasOwn(NEXT, from) ? NEXT[from] : undefined;
  if (allowed && !allowed.includes(status))
    throw new InputError(
      `${file} is ${from}, and ${allowed.length > 0 ? `can only become ${allowed.join(' or ')}` : 'stays so'}.`,
    );
  const words = by ? `${status} by ${posix.basename(by, '.md')}` : status;
  const cased = /^\W*[A-Z]/.test(current) ? words.replace(/^./, (first) => first.toUpperCase()) : words;
  return text.replace(STATUS, () => lead + cased).replace(/^(date: *)\S+$/im, `$1${today()}`);
}

/** In the form of MADR 4. */
export function renderRecord(title: string, status: Status, sections: Record<string, string>): string {
  const body = Object.entries(sections).map(([heading, text]) => `${heading}\n\n${text}\n`);
  return [
    `---\nstatus: ${status}\ndate: ${today()}\n---\n`,
    `# ${title.replace(/\s+/g, ' ').trim()}\n`,
    ...body,
  ].join('\n');
}

function recordsIn(shelf: Shelf, folder: string) {
  return shelf
    .list(folder)
    .flatMap((name) => {
      const [, prefix = '', digits, joint = '-'] = NAME.exec(name) ?? [];
      return digits ? { name, prefix, digits, joint } : [];
    })
    .sort((a, b) => Number(a.digits) - Number(b.digits));
}

function today(): string {
  return new Date().toLocaleDateString('sv');
}
