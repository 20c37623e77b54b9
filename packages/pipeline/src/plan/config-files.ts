import { existsSync, realpathSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { createResolver, type Resolver } from '#config';
import { isWithin, parentOf, treePath } from '#disk';
import { type Files, upFrom } from '../tools/files';
import type { Tool } from '../tools/tool';
import { configsIn } from './detect';

/** A folder stands for its index or its preset, and not for what its package builds. */
const AS_SETTINGS = { mainFields: [], mainFiles: ['index', 'jest-preset'] };
const SETTINGS_KEYS = ['extends', 'prettier', 'jest', 'eslintConfig'];
const QUOTED = /["'`]([^"'`\s]{1,200})["'`]/g;
const PACKAGE = /^(@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/;

const known = new WeakMap<Files, { resolver: Resolver; byFile: Map<string, string[]> }>();

/**
 * The files outside a project that a tool reads as settings: those above it, and what they import or
 * extend. An entry that ends in a slash is a whole folder.
 */
export function settingsOutside(files: Files, folder: string, tool: Tool): string[] {
  const { alsoReads, language } = tool;
  // Nx hashes npm's dependencies itself, and any edit to a root package.json would make all projects affected.
  const pins = language.locks ? [language.locks, language.manifests] : [];
  const reached = new Set<string>();
  const pinned = [];
  for (const up of upFrom(folder)) {
    const named = (patterns: (RegExp | undefined)[]) =>
      files
        .namesIn(up)
        .filter((name) => patterns.some((pattern) => pattern?.test(name)))
        .map((name) => posix.join(up, name));
    for (const file of [...configsIn(files, up, tool), ...named([alsoReads])]) reached.add(file);
    pinned.push(...named(pins));
  }
  for (const file of reached) for (const other of namedBy(files, file)) reached.add(other);
  return [...reached, ...pinned].filter((file) => !isWithin(folder, file));
}

/** Goes by the quoted paths in the text, because loading a configuration would run the user's code. */
function namedBy(files: Files, file: string): string[] {
  const memory = known.get(files) ?? {
    resolver: createResolver(AS_SETTINGS),
    byFile: new Map<string, string[]>(),
  };
  known.set(files, memory);
  const { resolver, byFile } = memory;
  const named =
    byFile.get(file) ?? wordsOf(files, file).flatMap((word) => resolve(files.root, file, word, resolver));
  byFile.set(file, named);
  return named;
}

function wordsOf(files: Files, file: string): string[] {
  if (file.endsWith('/')) return [];
  let text = files.text(file);
  // The "paths" of a tsconfig name every library, and a package.json names every package.
  if (/^(tsconfig.*|package)\.json$/.test(posix.basename(file))) {
    const data = files.json(file);
    text = JSON.stringify(SETTINGS_KEYS.map((key) => data[key]));
  }
  return [...text.matchAll(QUOTED)].map(([, word = '']) => word.replace(/^<rootDir>/, '.'));
}

function resolve(workspace: string, from: string, word: string, resolver: Resolver): string[] {
  const path = posix.join(parentOf(from), word);
  if (isWithin('..', path) || path.includes('node_modules/') || word.startsWith('/')) return [];
  // Settings name a file beside them without "./" too.
  const found = /[./]/.test(word) ? resolver(join(workspace, from), `./${word}`) : [];
  const paths = found.flatMap((file) => treePath(workspace, file) ?? []);
  return paths.length > 0 ? paths : [linkedPackage(workspace, word) ?? []].flat();
}

/** A package of this workspace, such as a shared ESLint configuration, has no version for Nx to hash. */
function linkedPackage(workspace: string, word: string): string | undefined {
  const name = PACKAGE.exec(word)?.[0];
  const installed = name && join(workspace, 'node_modules', name);
  if (!installed || !existsSync(installed)) return undefined;
  const parts = relative(realpathSync(workspace), realpathSync(installed)).split(sep);
  return parts[0] && parts[0] !== '..' && !parts.includes('node_modules') ? `${parts.join('/')}/` : undefined;
}
