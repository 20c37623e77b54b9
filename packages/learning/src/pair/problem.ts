import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Diagnosis } from '#diagnose';
import { readIfThere, treePath } from '#disk';
import { data, text } from '../clients/payload';
import type { Problem } from '../record/observation';

const MOST_DIAGNOSTICS = 20;

interface Where {
  root: string;
  /** Absolute folders that the tool's paths may start at, the likeliest first. */
  folders: string[];
  command: string;
  project?: string;
  agent?: string;
}

export function problemOf(
  { category, fingerprint, causeFound, diagnostics }: Diagnosis,
  { root, folders, ...about }: Where,
): Problem {
  const [folder = root] = folders;
  const placed = diagnostics.slice(0, MOST_DIAGNOSTICS).map(({ file, message, ...rest }) => {
    const candidates =
      file === undefined
        ? []
        : [...folders, root].map((from) => resolve(from, file.replace(/^file:\/\//, '')));
    const found = candidates.find(existsSync) ?? candidates[0];
    return { ...rest, file: found && treePath(root, found), message: message.replaceAll(`${root}/`, '') };
  });
  return {
    ...about,
    folder: treePath(root, folder) ?? '',
    project: about.project ?? projectAt(root, placed[0]?.file ? dirname(join(root, placed[0].file)) : folder),
    category,
    fingerprint: (causeFound && fingerprint) || undefined,
    diagnostics: placed,
  };
}

export function manifestAt(folder: string, name: string) {
  try {
    return data(JSON.parse(readIfThere(join(folder, name)) ?? '{}'));
  } catch {
    // A broken manifest may be the very failure.
    return {};
  }
}

export function projectAt(root: string, start: string): string | undefined {
  for (
    let folder = start;
    treePath(root, folder) !== undefined && folder !== dirname(folder);
    folder = dirname(folder)
  ) {
    const manifest = manifestAt(folder, 'package.json');
    const name = text(manifestAt(folder, 'project.json').name ?? data(manifest.nx).name ?? manifest.name);
    if (name) return name;
  }
  return undefined;
}
