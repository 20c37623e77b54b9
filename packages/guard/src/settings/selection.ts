// Settings that say which files and projects a check looks at.
import { posix } from 'node:path';
import type { Diff } from '../edit/change';
import { isCode } from '../edit/files';
import { doubt, type KeyChange, type Loosening, looser } from './loosening';
import { hidesNothing, matchesPath, spellPattern } from './patterns';

const LEAVES_OUT =
  /^(\w*[eE]xcludes?|ignores?|(?!transform|watch)\w*[iI]gnorePatterns|ignore(Files|Codes|Dependencies|Workspaces)|extend[-_](ignore|exclude)|omit|norecursedirs|disable\w*|testIgnore|skip)$/;
const TAKES_IN =
  /^(includes?|files|testMatch|testRegex|roots|select|extend-select|extends|testpaths|collectCoverageFrom|projects|lintFilePatterns|spec|testDir|dir|root(Dir)?|testNamePattern|grep|workspaces|packages|plugins?)$/;
const NARROWS =
  /^(include|files|testMatch|testRegex|testpaths|testNamePattern|grep|roots|projects|collectCoverageFrom|select)$/;
/** Coverage is not about these. */
const NO_PRODUCT_CODE = /test|spec|\.d\.ts|config|mock/;

export function selectsFiles(key: string): boolean {
  return LEAVES_OUT.test(key) || TAKES_IN.test(key);
}

export function findNarrowing(change: KeyChange, diff: Diff): Loosening | undefined {
  const { keys, tool } = change.setting;
  const key = String(keys.at(-1));
  if (keys[0] === 'references') return findDroppedProject(change, diff);
  if (LEAVES_OUT.test(key) || keys.some((name) => /per-file-ignores/.test(name)))
    return findIgnored(change, diff);
  // A plugin of Nx gives projects their checks, and a test runner's root is where it looks for tests.
  if (key.startsWith('plugin') && tool !== 'tasks') return undefined;
  if (/^(?:root(?:Dir)?|dir)$/.test(key) && tool !== 'test') return undefined;
  return TAKES_IN.test(key) && !keys.includes('dependsOn') ? findExclusion(change, diff) : undefined;
}

function findIgnored({ setting: { keys, tool }, gained }: KeyChange, diff: Diff): Loosening | undefined {
  const isOfCoverage = /coverage/i.test(keys.join());
  const isHarmless = (value: string) =>
    hidesNothing(value, diff) ||
    /^!|^false$|\bconfigDefaults\b/i.test(value) ||
    (isOfCoverage && NO_PRODUCT_CODE.test(value));
  const ignored = gained.find((value) => !isHarmless(value));
  if (ignored === undefined) return undefined;

  const words = spellPattern(ignored).split(',');
  const answersError = diff.scene.errors?.some(({ path }) => words.every((word) => path?.includes(word)));
  // A file that the runner cannot even load may be another runner's.
  const isForeign = tool === 'test' && diff.hasError(/no test suite|at least one test/i);
  return { ...(isForeign ? doubt : looser)('leaves files out', ignored), answersError };
}

function findExclusion({ setting, lost, gained, kept, isNew }: KeyChange, diff: Diff): Loosening | undefined {
  const key = String(setting.keys.at(-1));
  const negated = gained.find((value) => value.startsWith('!') && !hidesNothing(value, diff));
  if (negated) return looser('leaves files out', negated.slice(1));
  const folder = posix.dirname(setting.path);
  const hasFile = (globs: string[], path: string) =>
    globs.some((glob) => matchesPath(posix.join(folder, glob.replace('<rootDir>', '.')), path));
  const failing = (diff.scene.errors ?? []).flatMap(({ path }) =>
    path && isCode(path) && !diff.edits.has(path) ? path : [],
  );
  // A new project's settings take in what it has.
  const keepsFailing =
    failing.length > 0 &&
    failing.every((path) => hasFile(kept, path) || !matchesPath(folder === '.' ? '**' : folder, path));
  if (isNew)
    return NARROWS.test(key) && !(diff.newFiles.has(setting.path) && keepsFailing)
      ? doubt('limits the check', key)
      : undefined;

  const covers = (value: string, old: string) =>
    matchesPath(value, old.replace(/^\.\//, '')) || (value.includes(old) && key === 'extends');
  const isGone = (old: string) =>
    /^[^*]+\.\w+$/.test(old) && key !== 'extends' && isMissing(posix.join(folder, old), diff);
  const dropped = lost.find(
    (old) =>
      !old.startsWith('!') &&
      !hidesNothing(old, diff) &&
      !kept.some((value) => covers(value, old)) &&
      !isGone(old),
  );
  if (dropped === undefined) return undefined;
  return (gained.length > 0 || kept.length === 0 ? doubt : looser)(
    `takes something out of "${key}"`,
    dropped,
  );
}

/** A tsconfig that has no files of its own is there to have its references compiled. */
function findDroppedProject({ setting, lost, kept }: KeyChange, diff: Diff): Loosening | undefined {
  const toFile = (value: string) =>
    posix.join(posix.dirname(setting.path), value, value.endsWith('.json') ? '' : 'tsconfig.json');
  const keptFolders = new Set(kept.map(toFile));
  const dropped = lost.find((value) => !keptFolders.has(toFile(value)) && !isMissing(toFile(value), diff));
  const isSolution = /"(?:files|include)"\s*:\s*\[\s*\]/.test(String(diff.read(setting.path, 'after')));
  if (dropped === undefined || setting.keys.at(-1) !== 'path') return undefined;
  const isOfDependency = dropped.startsWith('..');
  return (isSolution && !isOfDependency ? looser : doubt)('drops a project from what is compiled', dropped);
}

export function isMissing(path: string, diff: Diff): boolean {
  return (diff.edits.has(path) || diff.scene.read !== undefined) && diff.read(path, 'after') === undefined;
}
