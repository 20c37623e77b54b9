// Settings that are judged line by line: lists of ignored files, and those of a package manager.
import type { Change } from '../edit/change';
import { isCode, nameOf } from '../edit/files';
import type { Suspicion } from '../finding';
import { hidesNothing } from './patterns';

const IGNORE_FILE = /^\.(?:git|nx|prettier|stylelint)ignore$/;
const OF_MANAGER = /^(\.npmrc|\.yarnrc(\.yml)?|pnpm-workspace\.yaml|bunfig\.toml)$/;
const RUNS_SCRIPTS = /^[\s"-]*(script-?shell|node-?options|shell-?emulator|if-?present|preload)\b/i;

export function examineLists(change: Change): Suspicion[] {
  const name = nameOf(change.path);
  if (IGNORE_FILE.test(name)) return examineIgnores(change);
  const lines = OF_MANAGER.test(name) ? [...change.added].filter(([, text]) => RUNS_SCRIPTS.test(text)) : [];
  const reason = 'changes how the scripts of the checks run';
  return lines.map(([line]) => ({ kind: 'settings', weight: 'doubtful', line, reason }));
}

/** Git's own list matters only where it hides code, since many tools read it too. */
function examineIgnores({ path, before, added, diff }: Change): Suspicion[] {
  const isGits = nameOf(path) === '.gitignore';
  if (!diff.isRepair && (isGits || before === undefined)) return [];
  const hasError = (pattern: string) =>
    diff.scene.errors?.some((error) => `/${error.path}/`.includes(`/${pattern.replace(/^\/|\/\**$/g, '')}/`));
  const leavesOut = (pattern: string) =>
    !/^[#!]/.test(pattern) &&
    !hidesNothing(pattern, diff) &&
    (!isGits || isCode(pattern) || hasError(pattern));
  return [...added]
    .filter(([, pattern]) => leavesOut(pattern))
    .map(([line, pattern]) => ({
      kind: 'settings',
      weight: 'shortcut',
      line,
      reason: 'holds the settings of a check, and leaves files out',
      subject: `"${pattern}"`,
    }));
}
