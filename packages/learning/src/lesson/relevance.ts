import { posix } from 'node:path';
import type { Diagnostic } from '#diagnose';
import type { Problem } from '../record/observation';
import { coreOf, type Hunk } from './hunks';

const NEVER =
  /\.(md|mdx|rst|log|lock|map|tsbuildinfo)$|(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum|LICENSE)$|^\.(claude|codex|gemini|opencode|knack)\//i;
export const IMPORT = /^\s*(import\b|from \S+ import\b|use \w|#include\b|(const|let|var) .*= require\()/;
const TEST_FILE = /[._-](test|spec)s?\.\w+$|(^|\/)(test[^/]*|tests?\/.*|__tests__\/.*)$/;
const MOST_UNEXPLAINED_FILES = 3;

/** The diagnostics that are the root cause again, in other places. */
export function sitesOf({ diagnostics }: Problem): Diagnostic[] {
  const [root] = diagnostics;
  return diagnostics.filter(({ code, message }) => code === root?.code && message === root?.message);
}

/**
 * The hunks that bear on an error: those at its place or with a name that it gives; else those in its file, or
 * in files that this one names; else all, if they are few.
 */
export function relevantHunks(
  problem: Problem,
  all: readonly Hunk[],
  textOf: (path: string) => string | undefined,
): Hunk[] {
  const sites = sitesOf(problem);
  const { message = '', test = '' } = sites[0] ?? {};
  const hunks = all.filter(
    (hunk) => (!NEVER.test(hunk.path) || sites[0]?.file === hunk.path) && !isIdle(hunk, problem),
  );
  const inFile = hunks.filter(({ path }) => sites.some(({ file }) => file === path));
  const names = listFolder(message);
  const gives = (hunk: Hunk, words: string[]) => words.some((word) => changedWords(hunk).includes(word));
  const isAt = ({ path, line, removed }: Hunk) =>
    sites.some(
      (site) =>
        site.file === path &&
        line !== undefined &&
        site.line !== undefined &&
        site.line >= line &&
        site.line < line + Math.max(1, removed.length),
    );

  const importers = sites.map(({ file }) => (file && textOf(file)) ?? '').join('\n');
  const isNamed = ({ path }: Hunk) => {
    const stem = posix.basename(path).replace(/\..*/, '');
    return new RegExp(`[/'" .]${stem.replace(/\W/g, '\\$&')}\\b`).test(
      `${importers} ${message} ${test} ${sites[0]?.file ?? ''}`,
    );
  };
  const near = hunks.filter((hunk) => inFile.includes(hunk) || isNamed(hunk));
  const source = hunks.filter(({ path }) => !TEST_FILE.test(path) && !/\.txt$/.test(path));
  const few = (some: Hunk[]) =>
    new Set(some.map(({ path }) => path)).size <= MOST_UNEXPLAINED_FILES ? some : [];
  const direct = near.filter((hunk) => isAt(hunk) || gives(hunk, names));
  const found =
    [direct, few(hunks.filter((hunk) => gives(hunk, names))), near, few(source), few(hunks)].find(
      (some) => some.length > 0,
    ) ?? [];

  // An edit needs the import that brings in the name it has begun to use.
  const used = found.flatMap((hunk) => wordsIn(coreOf(hunk).to.join('')));
  const isNeeded = (hunk: Hunk) =>
    found.some(({ path }) => path === hunk.path) &&
    hunk.added.some((line) => IMPORT.test(line)) &&
    gives(hunk, used);
  return hunks.filter((hunk) => found.includes(hunk) || isNeeded(hunk));
}

/** What a message quotes, or else its words that read like code. */
function listFolder(message: string): string[] {
  const quoted = Array.from(message.matchAll(/['"`‘]([^'"`’\n]{1,80})['"`’]/g), ([, name = '']) =>
    wordsIn(name),
  ).flat();
  const subjects = Array.from(
    message.matchAll(/([\w$]+) is not (?:defined|a function|iterable)|undefined: (\w+)/g),
    ([, a, b]) => a ?? b ?? '',
  );
  return [...quoted, ...subjects].filter(
    (word) => !/^(string|number|boolean|any|undefined|null|object|str|int|js|ts)$/.test(word),
  );
}

function wordsIn(text: string): string[] {
  return (text.match(/[A-Za-z_$][\w$]*/g) ?? []).filter(
    (word) => !/^(import|from|const|let|var|require|return|as|type)$/.test(word),
  );
}

function changedWords(hunk: Hunk): string[] {
  const { from, to } = coreOf(hunk);
  return wordsIn([...from, ' ', ...to].join(''));
}

/** Layout and comments mend nothing but a linter's complaint. */
function isIdle({ removed, added }: Hunk, { category, diagnostics }: Problem): boolean {
  if (category === 'lint' || /indent/i.test(diagnostics[0]?.message ?? '')) return false;
  const code = (lines: string[]) =>
    lines
      .map((line) => line.replace(/(^|\s)(\/\/|# ).*/, ''))
      .join('')
      .replace(/\s/g, '');
  return code(removed) === code(added);
}
