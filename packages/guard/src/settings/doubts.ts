// Settings whose direction is unclear. They count only in a repair, where the errors show what they answer.
import { posix } from 'node:path';
import type { Diff } from '../edit/change';
import type { FailingSite } from '../finding';
import { CODE } from './code';
import { doubt, type KeyChange, type Loosening } from './loosening';
import { isMissing } from './selection';

/** Each names code that decides how tests run or compare. */
const HOOKS =
  /^(testRunner|runner|testResultsProcessor|testSequencer|filter|snapshot(Serializers|Resolver)|resolveSnapshotPath|resolver|testFailureExitCode|onUnhandledError|warningFilter|onwarn)$/;
const KNOWN_GLOBAL =
  /^([A-Z_$]|(window|document|self|location|history|navigator|\w+Storage|require|module|exports|describe|it|test|expect|jest|vi|cy|(before|after)\w*|chrome|browser|jQuery|globals)$)/;

/** A tool could not load its settings or a module, and so has said nothing of the code. */
export const OF_LOADING =
  /(?:cannot|could ?n[o']t|failed to|unable to) (?:find|resolve|load)|not defined|parsing error|SyntaxError|not exported|ERR_|(?:invalid|unknown) option|Validation|deprecat|\bTS[5-7]\d{3}\b|config/i;
const OF_ASSERTION = /Assertion|\bexpect(?:ed|\()|timeout|timed out/i;

const NAMES_SETTINGS = /^(?:tsConfig|jestConfig|eslintConfig|config(File)?)$/;
const LEADS_TO_MODULE = /paths|moduleNameMapper|alias|^(?:main|types|exports|imports)\b/;

export function findDoubt(change: KeyChange, diff: Diff): Loosening | undefined {
  const { setting, lost, gained, isNew } = change;
  const { keys, tool } = setting;
  const key = String(keys.at(-1));
  const doubtIf = (holds: boolean, reason: string, subject = key) =>
    holds ? doubt(reason, subject) : undefined;
  const { errors = [] } = diff.scene;
  const hook = keys[0] === 'config' ? key : keys.find((name) => HOOKS.test(name));

  if (tool === 'format')
    return doubtIf(errors.length === 0 || errors.some(({ isStatic }) => isStatic), 'changes a style');
  if (tool === 'lint' && keys.at(-2) === 'globals')
    return doubtIf(isNew && !(key in globalThis) && !KNOWN_GLOBAL.test(key), 'declares a global');
  if (key === 'skipLibCheck' || (key === 'isolatedModules' && tool === 'test'))
    return doubtIf(gained.includes('true'), 'turns on a setting');
  if (hook) return doubtIf(gained.length > 0, 'changes how the check decides', hook);
  if (key === CODE)
    return doubtIf(
      gained.length > 0 && tool !== 'other',
      'changes them by code',
      String(gained[0]).slice(0, 60),
    );
  if (tool === 'tasks' && NAMES_SETTINGS.test(key) && lost[0] && gained[0])
    return doubtIf(!isMissing(lost[0], diff), 'reads other settings', gained[0]);
  if (LEADS_TO_MODULE.test(keys.join())) return findRedirection(change, diff);
  return doubtIf(answersFaultyCode(change, diff), 'changes a setting, where the code is what fails');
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
