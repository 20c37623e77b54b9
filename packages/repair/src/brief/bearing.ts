// The part of a branch's diff that bears on some errors.
import { posix } from 'node:path';
import { dependenciesOf, type ErrorSite, isLockfile, isStatic, ownerOf } from '#checks';
import { groupBy, isWithin, parentOf } from '#disk';
import { isTestFile } from '#guard';
import type { Branch } from '../branch/branch';
import type { RepairStep } from '../state/step';
import { readGraph, toTreePath } from '../state/workspace';
import type { SiteWriter } from './sites';

const MOST_READ = 150;
const MOST_ERRORS = 200;
const MOST_MOVES = 10;
/** Names in quotes, and the subject of "is not a function" and its like. */
const NAMED = /['"`‘]([^'"`’\n]{2,200})['"`’]|([\w$.]+)\)? is not /g;
const KEYWORDS = new Set(
  `const let var function return import export from type interface class new await async else for this default extends
  true false null undefined any void string number boolean require module exports def self`.split(/\s+/),
);
const UNREAD = /\.(mdx?|png|svg|snap)$/;
/** The files that tell tools what to do, and not the code what to be. */
const SETTINGS =
  /(^|\/)(\.[^/]*\/|(\.[^/]*|(nx|project|package|[tj]sconfig[^/]*|biome)\.jsonc?|[^/]*\.(config\.\w+|toml|ini|cfg)|[^/]*workflow\.\w+)$)/;
const SETTINGS_OF: Partial<Record<ErrorSite['category'], RegExp>> = {
  typecheck: /^([tj]sconfig|mypy|pyright|pyproject)/,
  build: /^(tsconfig|vite|webpack|rollup|esbuild|rspack)/,
  lint: /eslint|biome|oxlint|stylelint|ruff|pyproject/,
  format: /prettier|biome|editorconfig/,
  test: /jest|vite|mocha|pytest|playwright/,
};

export interface Bearing {
  /** The most telling first. */
  paths: string[];
  diff: string;
}

interface Request {
  errors: readonly ErrorSite[];
  branch: Branch;
  writer: SiteWriter;
  /** In characters. */
  room: number;
}

export function findBearing({ errors: given, branch, writer, room }: Request, step: RepairStep): Bearing {
  const errors = given.slice(0, MOST_ERRORS);
  const names = listNames(errors, writer);
  const weigh = createScale(errors, step);
  const moves = branch.listMoves();
  const near = [...branch.paths]
    .filter((path) => !isLockfile(path) && !UNREAD.test(path) && !moves.has(path))
    .flatMap((path) => weigh(path) ?? [])
    .sort((left, right) => right.weight - left.weight)
    .slice(0, MOST_READ);

  const hunks = near.flatMap(({ path, weight, needsName }) => {
    const [heading = '', ...texts] = branch.readDiff(path).split(/^(?=@@ )/m);
    const isDeleted = heading.includes('+++ /dev/null');
    return (isDeleted ? texts.map(keepExports) : texts).flatMap((text) => {
      const named = countNames(text, names);
      return needsName && named === 0 ? [] : { path, heading, text, weight: weight + 4 * named };
    });
  });
  // A library's tests name everything, at length. Its source says what has changed.
  const failing = new Set(errors.map(({ path }) => path));
  const isAside = (path: string) => Number(isTestFile({ path }) && !failing.has(path));
  hunks.sort((left, right) => isAside(left.path) - isAside(right.path) || right.weight - left.weight);

  let left = room;
  const shown = hunks.flatMap((hunk, index) => {
    const most = index === hunks.length - 1 ? room : room / 2;
    const text =
      index === 0 && hunk.text.length > room ? `${hunk.text.slice(0, most)}\n (and more)\n` : hunk.text;
    if (index > 0 && text.length > left) return [];
    left -= text.length;
    return { ...hunk, text };
  });
  const byPath = groupBy(shown, ({ path }) => path);
  const diffs = [...byPath.values()].map(
    (parts) => parts[0].heading + parts.map(({ text }) => text).join(''),
  );
  const moved = [...new Set(moves.values())]
    .filter(({ from, to }) => weigh(from) ?? weigh(to))
    .slice(0, MOST_MOVES)
    .map(({ from, to }) => `rename from ${from}\nrename to ${to}\n`);
  return { paths: [...byPath.keys()], diff: [...diffs, ...moved].join('').trimEnd() };
}

/** Of a module that has gone, its callers knew only what it exported. */
function keepExports(hunk: string): string {
  const exported = hunk.match(/^-export .*\n/gm);
  return exported ? `@@ only its exports @@\n${exported.join('')}` : hunk;
}

/** How near a changed file is to the errors, and whether its hunks must also have a name from them. */
function createScale(errors: readonly ErrorSite[], step: RepairStep) {
  const graph = readGraph(step);
  const failing = [...new Set(errors.flatMap(({ project }) => project ?? []))];
  const upstream = new Set([
    ...failing,
    ...failing.flatMap((name) => dependenciesOf(graph, name).map((project) => project.name)),
  ]);
  const paths = new Set(errors.map(({ path }) => path));
  // A compiler names what is wrong. A test, or a failure with no place, may come from any code that it runs.
  const isUnnamed = errors.some(({ category, path }) => !isStatic(category) || path === undefined);

  return (path: string): { path: string; weight: number; needsName: boolean } | undefined => {
    if (paths.has(path)) return { path, weight: 3, needsName: false };
    const owner = ownerOf(graph, path);
    if (owner?.folder && !upstream.has(owner.name)) return undefined;
    if (!SETTINGS.test(path) && !step.sources.includes(toTreePath(path, step)))
      return { path, weight: owner?.folder ? 2 : 1, needsName: !isUnnamed };

    const name = posix.basename(path);
    const governs = (error: ErrorSite) =>
      SETTINGS_OF[error.category]?.test(name) &&
      (error.path === undefined || isWithin(parentOf(path), error.path) || !!owner?.folder);
    const isNamed = ({ message }: ErrorSite) => message.includes(name);
    if (errors.some((error) => governs(error) || isNamed(error)))
      return { path, weight: 1, needsName: false };
    return name === 'package.json' ? { path, weight: 1, needsName: true } : undefined;
  };
}

function listNames(errors: readonly ErrorSite[], writer: SiteWriter): Set<string> {
  const phrases = errors.flatMap((error) => [
    error.test ?? '',
    // A linter's errors are about their own lines.
    error.category === 'lint' ? '' : writer.readSource(error),
    ...Array.from(error.message.matchAll(NAMED), ([, quoted, subject]) => quoted ?? subject ?? ''),
  ]);
  return new Set(phrases.flatMap(listWords).filter((word) => !KEYWORDS.has(word)));
}

/** A change inside a declaration, such as a new member, has that declaration's name only in the lines around it. */
function countNames(hunk: string, names: ReadonlySet<string>): number {
  const changed = hunk.match(/^[+-].*/gm) ?? [];
  const declarations = hunk.match(/^ .*\b(interface|type|class|enum|function|def) \w+/gm) ?? [];
  return new Set(listWords([...changed, ...declarations].join('\n')).filter((word) => names.has(word))).size;
}

function listWords(text: string): string[] {
  return text.match(/[A-Za-z_$][\w$]{2,}/g) ?? [];
}
