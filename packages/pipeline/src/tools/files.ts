import { type Dirent, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parseJson } from '#config';
import { ancestorsOf, hasCode, parentOf, readFileText, tryParseJson } from '#disk';

const NOT_SOURCE = /^(\..*|node_modules|venv|__pycache__|dist|build|target|coverage)$/;
const SEARCH_DEPTH = 3;

/** Reads each folder and file of a workspace at most once. Paths are from its root, with forward slashes. */
export class Files {
  private readonly folders = new Map<string, Dirent[]>();
  private readonly names = new Map<string, string[]>();
  private readonly texts = new Map<string, string>();
  private readonly documents = new Map<string, Record<string, unknown>>();

  constructor(readonly root: string) {}

  namesIn(folder: string): readonly string[] {
    const names =
      this.names.get(folder) ??
      this.entriesOf(folder)
        .filter((entry) => !entry.isDirectory())
        .map(({ name }) => name);
    this.names.set(folder, names);
    return names;
  }

  has(file: string): boolean {
    return this.namesIn(parentOf(file)).includes(posix.basename(file));
  }

  /** Empty if there is no such file. */
  text(file: string): string {
    const text =
      this.texts.get(file) ?? (this.has(file) ? ifThere(() => readFileText(join(this.root, file)), '') : '');
    this.texts.set(file, text);
    return text;
  }

  /** Empty if there is no such file. Throws an `InputError` if it is not JSON. */
  json<T extends object = Record<string, unknown>>(file: string): Partial<T> {
    const text = this.text(file);
    const data = this.documents.get(file) ?? (text.trim() ? Object(dataOf(text, file)) : {});
    this.documents.set(file, data as Record<string, unknown>);
    return data as Partial<T>;
  }

  /** Whether a file of such a name is in the folder or a little below it. Inference cannot afford a full walk. */
  holds(folder: string, name: RegExp, depth = SEARCH_DEPTH): boolean {
    if (this.namesIn(folder).some((one) => name.test(one))) return true;
    return (
      depth > 0 &&
      this.entriesOf(folder).some(
        (entry) =>
          entry.isDirectory() &&
          !NOT_SOURCE.test(entry.name) &&
          this.holds(posix.join(folder, entry.name), name, depth - 1),
      )
    );
  }

  private entriesOf(folder: string): Dirent[] {
    const entries =
      this.folders.get(folder) ??
      ifThere(() => readdirSync(join(this.root, folder), { withFileTypes: true }), []);
    this.folders.set(folder, entries);
    return entries;
  }
}

/** A folder and those above it, nearest first, up to the workspace's root. */
export function upFrom(folder: string): string[] {
  return folder ? [folder, ...ancestorsOf(folder), ''] : [''];
}

/** One path of the workspace as a tool in another folder must be given it. It never looks like a flag. */
export function pathFrom(folder: string, path: string): string {
  return posix.relative(`/${folder}`, `/${path}`).replace(/^[-!]/, './$&') || '.';
}

/** Plain JSON is read as npm and Nx read it, and far faster than JSON with comments. */
function dataOf(text: string, file: string): unknown {
  return tryParseJson(text) ?? parseJson(text, file).data;
}

function ifThere<T>(read: () => T, otherwise: T): T {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR')) return otherwise;
    throw error;
  }
}
