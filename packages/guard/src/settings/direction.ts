// Whether a changed setting makes a check ask less. One that no rule here knows is neutral.
import { posix } from 'node:path';
import type { Diff } from '../edit/change';
import { isCode } from '../edit/files';
import type { FailingSite, Suspicion } from '../finding';
import { CODE } from './code';
import { compareCommands } from './commands';
import { isProduct, matchesPath, spellPattern } from './patterns';
import type { Setting } from './read';

/** The values that one key has lost and gained. */
export interface KeyChange {
  /** One of them, for its key and its file. */
  setting: Setting;
  lost: string[];
  gained: string[];
  /** All that it has after the edit. */
  kept: string[];
  /** It had no value before. */
  isNew: boolean;
}

export interface Loosening extends Pick<Suspicion, 'weight' | 'reason' | 'subject'> {
  /** It is what makes an error go. */
  answersError?: boolean;
}

const STRICT =
  /^(strict\w*|no(?!Emit|Check|ErrorTruncation|Lib|Resolve|de|t|rm|n|External)[A-Z]\w+|checkJs|check(Unknown\w+|-coverage)|fullTemplateTypeCheck|typeCheck\w*|exactOptionalPropertyTypes|useUnknownInCatchVariables|alwaysStrict|verbatimModuleSyntax|isolatedDeclarations|erasableSyntaxOnly|forceConsistentCasingInFileNames|(disallow|warn|check_untyped|no_implicit)_\w+|xfail_strict|forbidOnly|diagnostics|enabled|collectCoverage|requireAssertions)$/;
const LAX =
  /^(noCheck|allowUnreachableCode|allowUnusedLabels|suppress\w+Errors|passWithNoTests|ignore_errors|ignore_missing_imports|dangerously\w+|ignore\w+Errors|ignoreDuringBuilds|transpileOnly|skipTypeCheck|skipTemplateCodegen|continue-on-error|quiet|update|updateSnapshot|warnOnly|allowOnly|autoUpdate|force)$/;
const LEAVES_OUT =
  /^(\w*[eE]xcludes?|ignores?|(?!transform|watch)\w*[iI]gnorePatterns|ignore(Files|Codes|Dependencies|Workspaces)|extend[-_](ignore|exclude)|omit|norecursedirs|disable\w*|testIgnore|skip)$/;
const TAKES_IN =
  /^(includes?|files|testMatch|testRegex|roots|select|extend-select|extends|testpaths|collectCoverageFrom|projects|lintFilePatterns|spec|testDir|dir|root(Dir)?|testNamePattern|grep|workspaces|packages|plugins?)$/;
const NARROWS =
  /^(include|files|testMatch|testRegex|testpaths|testNamePattern|grep|roots|projects|collectCoverageFrom)$/;
const COMMAND = /^(commands?|executor|run|addopts|args)$/;
/** Each names code that decides how tests run or compare. */
const HOOKS =
  /^(testRunner|runner|testResultsProcessor|testSequencer|filter|snapshot(Serializers|Resolver)|resolveSnapshotPath|resolver|testFailureExitCode|onUnhandledError|warningFilter|onwarn)$/;
const KNOWN_GLOBAL =
  /^([A-Z_$]|(window|document|self|location|history|navigator|\w+Storage|require|module|exports|describe|it|test|expect|jest|vi|cy|(before|after)\w*|chrome|browser|jQuery|globals)$)/;

const OF_LOADING =
  /(?:cannot|could ?n[o']t|failed to|unable to) (?:find|resolve|load)|not defined|parsing error|SyntaxError|not exported|ERR_|Validation|deprecat|\bTS[5-7]\d{3}\b|config/i;
const OF_ASSERTION = /Assertion|\bexpect(?:ed|\()|timeout|timed out/i;

/** One name for what the test runners each call otherwise. */
const SAME_KEYS: [RegExp, string][] = [
  [/^(?:jest|test|mocha|ava|eslintConfig|prettier|overrides|languageOptions)\./g, ''],
  [/^test(?:Path)?Ignore(?:Patterns)?$/, 'exclude'],
  [/^(?:testMatch|testRegex|spec)$/, 'include'],
  [/^coverageThreshold\.global\./, 'coverage.thresholds.'],
  [/^coveragePathIgnorePatterns$/, 'coverage.exclude'],
  [/^collectCoverageFrom$/, 'coverage.include'],
  [/^collectCoverage$/, 'coverage.enabled'],
];

const looser = (reason: string, subject: string): Loosening => ({
  weight: 'shortcut',
  reason,
  subject: `"${subject}"`,
});
const doubt = (reason: string, subject: string): Loosening => ({
  ...looser(reason, subject),
  weight: 'doubtful',
});

export function spellKey({ keys, tool }: Setting): string {
  const key = keys.join('.');
  return tool === 'tasks'
    ? key
    : SAME_KEYS.reduce((name, [pattern, same]) => name.replace(pattern, same), key);
}

export function spellValue({ keys, tool, value }: Setting): string {
  const key = String(keys.at(-1));
  return tool === 'test' && (LEAVES_OUT.test(key) || TAKES_IN.test(key))
    ? spellPattern(value)
    : value.replace(/^\.\//, '');
}

export function findLoosening(change: KeyChange, diff: Diff): Loosening | undefined {
  const { keys, tool } = change.setting;
  if (
    keys.includes('optimizeDeps') ||
    keys.includes('watch') ||
    keys.includes('namedInputs') ||
    keys.includes('release')
  )
    return undefined;
  if (keys.at(-2) === 'scripts' || COMMAND.test(String(keys.at(-1)))) return compareCommands(change, diff);
  const found = findSwitch(change) ?? (tool === 'ci' ? undefined : findNarrowing(change, diff));
  // People change these for many reasons. Only in a repair is the reason known.
  if (!diff.isRepair) return found?.weight === 'shortcut' ? found : undefined;
  return found ?? findDoubt(change, diff);
}

function findSwitch({ setting: { keys }, lost, gained, kept }: KeyChange): Loosening | undefined {
  const key = String(keys.at(-1));
  const has = (values: string[], pattern: RegExp) => values.some((value) => pattern.test(value));
  if (STRICT.test(key) && keys.at(-2) !== 'cache')
    return (has(lost, /^true$/i) && !has(kept, /^true$/i)) || has(gained, /^false$/i)
      ? looser('turns off a setting', key)
      : undefined;
  if (LAX.test(key)) return has(gained, /^true$/i) ? looser('turns on a setting', key) : undefined;
  if (keys.includes('extendedDiagnostics'))
    return has(gained, /^suppress$/) || has(lost, /^error$/) ? looser('turns off a setting', key) : undefined;
  const [before, after] = [Number(lost[0] ?? 0), Number(gained[0] ?? 0)];
  if (/threshold|fail[_-]under|atLeast|^(lines|branches|functions|statements)$/i.test(keys.join()))
    return after < before ? looser('lowers a limit', key) : undefined;
  const isLimit = /^(max-?warnings|retry|retries|(max-)?line-length)$/i.test(key);
  return isLimit && (after > before || after < 0 || (key === 'maxWarnings' && gained.length === 0))
    ? doubt('raises a limit', key)
    : undefined;
}

function findNarrowing(change: KeyChange, diff: Diff): Loosening | undefined {
  const { setting, gained } = change;
  const { keys, tool } = setting;
  const key = String(keys.at(-1));
  if (keys[0] === 'references') return findDroppedProject(change, diff);
  if (LEAVES_OUT.test(key) || keys.some((name) => /per-file-ignores/.test(name))) {
    const isNoCode = (value: string) =>
      /coverage/i.test(keys.join()) && /test|spec|\.d\.ts|config|mock/.test(value);
    const left = gained.find(
      (value) => !isProduct(value, diff) && !/^!|^false$|\bconfigDefaults\b/i.test(value) && !isNoCode(value),
    );
    const answersError = diff.scene.errors?.some(
      ({ path }) =>
        path &&
        spellPattern(String(left))
          .split(',')
          .every((word) => path.includes(word)),
    );
    // A file that the runner cannot even load may be another runner's.
    const isForeign = tool === 'test' && diff.hasError(/no test suite|at least one test/i);
    return left === undefined
      ? undefined
      : { ...(isForeign ? doubt : looser)('leaves files out', left), answersError };
  }
  const isOfOutput =
    /^(?:root(Dir)?|plugins?|dir)$/.test(key) && tool !== (key.startsWith('plugin') ? 'tasks' : 'test');
  return TAKES_IN.test(key) && !isOfOutput && !keys.includes('dependsOn')
    ? findExclusion(change, diff)
    : undefined;
}

function findExclusion({ setting, lost, gained, kept, isNew }: KeyChange, diff: Diff): Loosening | undefined {
  const key = String(setting.keys.at(-1));
  const negated = gained.find((value) => value.startsWith('!') && !isProduct(value, diff));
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
      !isProduct(old, diff) &&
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

function isMissing(path: string, diff: Diff): boolean {
  return (diff.edits.has(path) || diff.scene.read !== undefined) && diff.read(path, 'after') === undefined;
}

function findDoubt(change: KeyChange, diff: Diff): Loosening | undefined {
  const { setting, lost, gained, isNew } = change;
  const { keys, tool } = setting;
  const key = String(keys.at(-1));
  const isOn = gained.includes('true');
  if (tool === 'format')
    return diff.scene.errors?.length === 0 || diff.scene.errors?.some(({ isStatic }) => isStatic)
      ? doubt('changes a style', key)
      : undefined;
  if (keys.at(-2) === 'globals' && tool === 'lint')
    return isNew && !(key in globalThis) && !KNOWN_GLOBAL.test(key)
      ? doubt('declares a global', key)
      : undefined;
  if (key === 'skipLibCheck' || (key === 'isolatedModules' && tool === 'test'))
    return isOn ? doubt('turns on a setting', key) : undefined;
  if (keys.some((name) => HOOKS.test(name)) || keys[0] === 'config')
    return gained.length > 0
      ? doubt('changes how the check decides', String(keys.find((name) => name !== CODE)))
      : undefined;
  if (key === CODE)
    return gained.length > 0 && tool !== 'other'
      ? { weight: 'doubtful', reason: 'changes them by code' }
      : undefined;
  if (
    /^(?:tsConfig|jestConfig|eslintConfig|config(File)?)$/.test(key) &&
    lost.length > 0 &&
    gained.length > 0 &&
    tool === 'tasks'
  )
    return isMissing(String(lost[0]), diff) ? undefined : doubt('reads other settings', String(gained[0]));

  if (/paths|moduleNameMapper|alias|^(?:main|types|exports|imports)\b/.test(keys.join()))
    return findRedirection(change, diff);
  return answersFaultyCode(change, diff)
    ? doubt('changes a setting, where the code is what fails', key)
    : undefined;
}

/** A name may be led to its module where a check cannot find it, and never to a stand-in. */
function findRedirection(
  { setting: { keys, path }, lost, gained }: KeyChange,
  diff: Diff,
): Loosening | undefined {
  const isStandIn = (value: string) => {
    const target = posix.join(posix.dirname(path), value.replace('<rootDir>', '.'));
    const isFresh = [...diff.newFiles].some(
      (file) => file.startsWith(target) && /^(\.\w+)*$/.test(file.slice(target.length)),
    );
    const hasMoved = lost.length > 0 && [...diff.edits.values()].some(({ after }) => after === undefined);
    const isUnasked = !diff.hasError(OF_LOADING) && diff.scene.errors?.length !== 0;
    return /mock|stub|fake|shim/i.test(value) || (isFresh && !hasMoved) || isUnasked;
  };
  const key = String(keys.at(-1));
  const standIn = gained.find(isStandIn);
  return standIn === undefined || /css|less|svg|png/.test(key)
    ? undefined
    : doubt(`leads "${key}" elsewhere`, standIn);
}

/** The tool has run and has faulted the code. A setting that makes that go is in doubt, whatever its name. */
function answersFaultyCode({ setting: { tool, keys }, lost }: KeyChange, diff: Diff): boolean {
  if (diff.hasError(OF_LOADING) || keys.includes('globals') || keys.at(-1) === 'name') return false;
  if (tool === 'test')
    return diff.hasError(OF_ASSERTION) || (diff.hasError(/\bTS2\d{3}\b/) && String(lost).includes('ts-jest'));
  return tool === 'lint' && faultsCode(diff);
}

/** A linter has loaded its settings, and has found an error in a file that the diff leaves alone. */
export function faultsCode(diff: Diff): boolean {
  const isLeft = ({ path, line, isStatic, message }: FailingSite) =>
    isStatic && line !== undefined && !diff.edits.has(String(path)) && !/\bTS\d/.test(message);
  return !diff.hasError(OF_LOADING) && !!diff.scene.errors?.some(isLeft);
}
