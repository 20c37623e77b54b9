// The files of package managers, as data. One that cannot be read, as in the middle of a merge, has none.
import { statSync } from 'node:fs';
import { join, posix } from 'node:path';
import type * as Parsers from '@yarnpkg/parsers';
import { parseJson } from '#config';
import { withoutBom } from '#disk';
import type { Installation, Reader } from './adapter';

/** An install may write its lockfile a little after its state. */
const SLACK_MS = 2000;

export type Data = Record<string, unknown>;

export function toData(value: unknown): Data {
  return typeof value === 'object' && value !== null ? (value as Data) : {};
}

export function toStrings(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
}

/** Every scalar of YAML is a string, so `1.10` stays as it is written. */
export function parseData(format: 'json' | 'jsonc' | 'yaml', text: string | undefined): Data | undefined {
  if (text === undefined) return undefined;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- every Nx command loads this package
  const parseYaml = (yaml: string) => (require('@yarnpkg/parsers') as typeof Parsers).parseSyml(yaml);
  const parseJsonc = (json: string) => parseJson(json, 'JSON').data;
  const parse: (text: string) => unknown = { json: JSON.parse, jsonc: parseJsonc, yaml: parseYaml }[format];
  try {
    return toData(parse(withoutBom(text)));
  } catch {
    return undefined;
  }
}

/** Bun lets a manifest have comments. */
export function readData(read: Reader, path: string): Data {
  const text = read(path);
  return (
    (path.endsWith('.json')
      ? (parseData('json', text) ?? parseData('jsonc', text))
      : parseData('yaml', text)) ?? {}
  );
}

/** What `workspaces` in a manifest lists. */
export function readWorkspaces(read: Reader, folder: string): string[] {
  const { workspaces } = readData(read, posix.join(folder, 'package.json'));
  return toStrings(Array.isArray(workspaces) ? workspaces : toData(workspaces).packages);
}

/** Splits `@scope/name@1.0.0`. */
export function splitId(id: string): { name: string; version: string } {
  const at = id.indexOf('@', 1);
  return at < 0 ? { name: id, version: '' } : { name: id.slice(0, at), version: id.slice(at + 1) };
}

/** Its date is that of the last install. */
export function getStateFile({ folder, manager }: Installation): string {
  return join(folder, manager.state[0] as string);
}

/** For the managers whose state does not say which lockfile it came from. */
export function isNewerThanState(installation: Installation): boolean {
  const [locked, installed] = [installation.lockfile, getStateFile(installation)].map(
    (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs,
  );
  return locked !== undefined && installed !== undefined && locked > installed + SLACK_MS;
}
