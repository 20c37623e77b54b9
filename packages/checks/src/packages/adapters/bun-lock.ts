import type { Lock, Placed } from './adapter';
import { parseData, splitId, toData, toStrings } from './formats';

/** An entry stands under the keys that lead to it in a hoisted `node_modules`. */
export function readBunLock(text: string): Required<Lock> | undefined {
  // `bun.lockb` is no text.
  const packages = text.includes('\0') ? undefined : parseData('jsonc', text)?.packages;
  if (!packages) return undefined;
  const ids = new Map(
    Object.entries(toData(packages)).map(([place, entry]) => [place, splitId(toStrings(entry)[0] ?? '')]),
  );
  function resolve(from: Placed['place'], key: string): Placed | undefined {
    const place = [...from, key];
    const id = ids.get(place.join('/'));
    if (id) return { place, version: id.version };
    return from.length > 0 ? resolve(from.slice(0, -1), key) : undefined;
  }
  return {
    resolve,
    find: ({ folder, name }, key) => resolve(folder ? [String(name)] : [], key)?.version,
    listVersions: (name) => [...ids.values()].flatMap((id) => (id.name === name ? id.version : [])),
  };
}
