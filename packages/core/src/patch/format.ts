import { ancestorsOf, checkVersion, messageOf, sha256, UsageError, withoutBom } from '#disk';
import type { Change, Entry } from '../snapshot/folders';
import type { Objects } from '../snapshot/objects';

const VERSION = 1;
const FORMAT = 'knack-patch';
/** A patch is held in memory as one string. */
export const MAX_PATCH_BYTES = 200 * 2 ** 20;

/** Where secrets stand in some contents, in bytes, by hash. */
export type SecretPlaces = Record<string, { start: number; end: number }[]>;

export interface Edits {
  changes: Change[];
  /** Base64, by hash. What is not here is in the tree's own store. */
  contents?: Record<string, string>;
  /** Those that the maker of a patch knew of. */
  secrets?: SecretPlaces;
}

/** Edits that carry all their content, and so can travel. */
interface Patch extends Edits {
  /** Who made it and for what. It is as untrusted as the rest. */
  about: unknown;
}

export class PatchRefusal extends UsageError {
  constructor(
    source: string,
    readonly reason: string,
  ) {
    super(`${source} was refused, and nothing was changed: ${reason}.`);
  }
}

export function encodePatch(
  objects: Objects,
  changes: readonly Change[],
  about: unknown,
  secrets?: SecretPlaces,
): string {
  const refusal = whyTooLarge(objects, changes);
  if (refusal) throw new UsageError(`${refusal}. Set "cache: false".`);
  const contents = Object.fromEntries(
    contentsOf(changes).map((hash) => [hash, objects.read(hash).toString('base64')]),
  );
  return `${JSON.stringify({ format: FORMAT, version: VERSION, about, changes, contents, secrets })}\n`;
}

export function whyTooLarge(objects: Objects, changes: readonly Change[]): string | undefined {
  const megabytes = Math.ceil(sizeOfEdits(objects, changes) / 2 ** 20);
  const most = MAX_PATCH_BYTES / 2 ** 20;
  return megabytes > most ? `The edits hold ${megabytes} MB, and a patch at most ${most} MB` : undefined;
}

/** The bytes that these changes would write, with equal files counted once. */
export function sizeOfEdits(objects: Objects, changes: readonly Change[]): number {
  return contentsOf(changes).reduce((total, hash) => total + objects.sizeOf(hash), 0);
}

function contentsOf(changes: readonly Change[]): string[] {
  return [...new Set(changes.flatMap(({ after }) => (after && after.type !== 'folder' ? after.hash : [])))];
}

/** Checks everything that can be checked without the tree. `source` names the patch in messages. */
export function decodePatch(text: string, source: string): Patch {
  const refuse = (reason: string): never => {
    throw new PatchRefusal(source, reason);
  };
  let data: Partial<Patch> & { format?: unknown; version?: unknown } = {};
  try {
    data = Object(JSON.parse(withoutBom(text))) as typeof data;
  } catch (error) {
    refuse(
      text.includes(FORMAT) ? `it is cut off or damaged (${messageOf(error)})` : 'it is not a knack patch',
    );
  }
  if (data.format !== FORMAT) refuse('it is not a knack patch');
  checkVersion(data.version, VERSION, source);
  const { about, changes, contents = {}, secrets = {} } = data;
  if (!Array.isArray(changes) || !changes.every(isChange)) return refuse('its list of changes is malformed');
  if (!isSecretPlaces(secrets)) refuse('its places of secrets are malformed');

  const byPath = new Map(changes.map((change) => [change.path, change]));
  if (byPath.size < changes.length) refuse('it names a path twice');
  for (const { path, after } of changes) {
    const parts = path.split('/');
    if (parts.some((part) => ['', '.', '..'].includes(part) || isUnsafeName(part)))
      refuse(`"${path}" is not a path inside the tree`);
    if (parts.some((part) => /^(\.git[. ]*|git~1)$/i.test(part.replace(/\p{Cf}/gu, ''))))
      refuse(`"${path}" is inside .git`);
    if (!after) continue;
    const above = ancestorsOf(path).map((folder) => byPath.get(folder));
    if (above.some((change) => change && change.after?.type !== 'folder'))
      refuse(`"${path}" goes through a link or a file`);
    if (after.type === 'folder') continue;
    if (after.mode > 0o777) refuse(`"${path}" would be given a set-id or sticky bit`);
    const content = contents[after.hash];
    if (typeof content !== 'string' || sha256(Buffer.from(content, 'base64')) !== after.hash) {
      refuse(`the content of "${path}" does not match its hash`);
    }
  }
  return { about, changes, contents, secrets };
}

function isUnsafeName(name: string): boolean {
  // An escaped byte is never ASCII, so no other lone surrogate may stand in for a slash or a dot.
  const forged = [...name].some((char) => !char.isWellFormed() && (char < '\udc80' || char > '\udcff'));
  return forged || name.includes('\0') || (process.platform === 'win32' && /[\\:]/.test(name));
}

function isChange(value: unknown): value is Change {
  const { path, before, after } = Object(value) as Partial<Change>;
  return (
    typeof path === 'string' &&
    !!(before ?? after) &&
    [before, after].every((one) => one === undefined || isEntry(one))
  );
}

function isSecretPlaces(value: unknown): boolean {
  const isPlace = (place: unknown) => ['start', 'end'].every((key) => Number.isInteger(Object(place)[key]));
  return Object.values(Object(value)).every((places) => Array.isArray(places) && places.every(isPlace));
}

function isEntry(value: unknown): boolean {
  const { type = '', mode = -1, hash = '' } = Object(value) as Partial<Entry>;
  return (
    ['file', 'link', 'folder'].includes(type) &&
    Number.isInteger(mode) &&
    mode >= 0 &&
    mode <= 0o7777 &&
    /^[\da-f]{64}$/.test(hash)
  );
}
