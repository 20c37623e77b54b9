// Whether a changed command of a check asks less.
import { posix } from 'node:path';
import { callsIn } from '#diagnose';
import type { Diff } from '../edit/change';
import { subtract, takeFirst } from '../edit/lines';
import { doubt, type KeyChange, type Loosening, looser } from './loosening';

const OF_CHECK =
  /(^|[:_-]|^pre|^post)(test|lint|type-?check|types|tsc|build|check|verify|validate|ci|format|e2e)/i;
const MAIN_CHECK = /^(?:test|lint|type-?check|check|verify|e2e)$/;
/** A package manager runs it with the script of the rest of its name. */
const HOOK = /^(?:pre|post)(?!ttier|pare|view|css|install|pack|publish)/;
const MASKS =
  /\|\|\s*(true|:|exit 0|echo)|;\s*(true|exit 0|echo)|^\s*(true|:|exit 0|echo\b[^&;|]*|nx:noop)\s*$/;
const LOOSENS =
  /^-(?:[uk]|-(?:pass-?with-?no-?tests|noCheck|exit-zero|deselect|ignore(?!-path)[\w-]*|\w*IgnorePatterns|exclude|update\w*|suppress-(?:all|rule)|test-skip-pattern|testFailureExitCode|dangerously\w+|no-(?:strict|coverage|typecheck)))$/i;
const TIGHTENS =
  /^--(?:strict\w*|max-warnings|coverage|ci|check|(?:fail|error)-on-warnings|no(?!Emit)[A-Z]\w+|report-unused[\w-]*)$/;
/** These say how a tool works or prints, and not what it demands. The second kind takes a value. */
const NEUTRAL =
  /^-(?:[ib]|-(?:run|build|(?:no-)?(?:cache|colors?|watch\w*|eslintrc)|verbose|silent|pretty|runInBand|incremental|noEmit|force|no-file-parallelism|experimental-[\w-]+|no-warnings))$/;
const NEUTRAL_WITH_VALUE =
  /^--(?:ext|reporters?|test-reporter|format|max-?workers|pool|outDir|cache-\w+|resolve-plugins-relative-to|parallel|output-style)$/i;

/** One that may steer the code or its tests, and not just the tool. */
const VARIABLE = /(?<=^|\s)(?!NODE_OPTIONS=\W*(?:experimental|max-old)|ESLINT_|NX_|\w+_COLOR)[A-Z_]+=\S+/g;

type Call = ReturnType<typeof callsIn>[number];

interface Words {
  flags: string[];
  /** With the values of flags. */
  operands: string[];
}

export function compareCommands(change: KeyChange, diff: Diff): Loosening | undefined {
  const { setting, lost, gained, isNew } = change;
  const name = nameCheck(change, diff);
  const toCommand = (values: string[]) =>
    setting.keys.at(-1) === 'addopts' ? ['pytest', ...values].join(' ') : values.join(' && ');
  const [before, after] = [toCommand(lost), toCommand(gained)];
  const runsChecks = callsIn(before).some(({ category }) => /^(test|lint|typecheck)$/.test(String(category)));
  if (name === undefined) return undefined;

  const mayDefeat =
    diff.isRepair ||
    runsChecks ||
    (!isNew && setting.tool !== 'ci' && /^(?:build|test|lint|type-?check)$/.test(name));
  const defeat = mayDefeat ? findDefeat(before, after) : undefined;
  const isUnsure = (isNew && setting.keys.includes('scripts')) || defeat === '|';
  if (defeat !== undefined) return (isUnsure ? doubt : looser)(`lets a command pass with "${defeat}"`, name);
  if (!diff.isRepair && !runsChecks) return undefined;
  if (isNew) return HOOK.test(name) ? doubt('adds a script that runs with a check', name) : undefined;
  // Outside a repair, a command that has gone or changed may well be run under another name.
  if (!diff.isRepair && (setting.tool === 'ci' || !MAIN_CHECK.test(name))) return undefined;
  return doesSameWork(before, after, posix.dirname(setting.path), diff)
    ? undefined
    : doubt(`${after ? 'changes' : 'drops'} a command`, name);
}

/** Gives nothing for a command that is no check's. */
function nameCheck({ setting: { keys, tool }, lost }: KeyChange, diff: Diff): string | undefined {
  const key = String(keys.at(-1));
  const isRun = diff.scene.commands?.some(({ command }) => lost.includes(command));
  const isOfCheck = isRun || (diff.isRepair && HOOK.test(key)) || tool === 'ci' || key === 'addopts';
  return keys.find((name) => OF_CHECK.test(name)) ?? (isOfCheck ? key : undefined);
}

/** What has come to hide a failure: an operator of the shell, or a flag that is not just the new name of one that did. */
function findDefeat(before: string, after: string): string | undefined {
  if (MASKS.test(after) && !MASKS.test(before)) return MASKS.exec(after)?.[0].trim();
  const countMasked = (command: string) =>
    callsIn(command).filter(({ masked, category }) => masked && category).length;
  if (countMasked(after) > countMasked(before))
    return /\|\| *\S+|[;|&]/.exec(after.replaceAll('&&', ''))?.[0];

  const listLoose = (command: string) =>
    callsIn(command)
      .flatMap((call) => readWords(call).flags)
      .filter((flag) => LOOSENS.test(flag));
  const [oldFlags, flags] = [listLoose(before), listLoose(after)];
  return flags.length > oldFlags.length ? subtract(flags, oldFlags)[0] : undefined;
}

/** Each program is still run, or another tool of its kind, and nothing is added that could steer them. */
function doesSameWork(before: string, after: string, folder: string, diff: Diff): boolean {
  const [oldCalls, free] = [callsIn(before), callsIn(after)];
  const isKept = (old: Call) => {
    const isSame = (call: Call) => call.program === old.program && call.script === old.script;
    const isSuccessor = ({ category, script, program }: Call) =>
      category !== undefined && category === old.category && !script && !/^(node|sh|bash)$/.test(program);
    return takeFirst(
      free,
      (call) => (isSame(call) || isSuccessor(call)) && keepsDemands(old, call, folder, diff),
    );
  };
  if (oldCalls.length === 0 || !oldCalls.every(isKept)) return false;
  const setsMore = subtract(after.match(VARIABLE) ?? [], before.match(VARIABLE) ?? []).length > 0;
  const runsMore = free.some(({ category }) => category === undefined || category === 'shell');
  return !diff.isRepair || !(setsMore || runsMore);
}

function keepsDemands(old: Call, call: Call, folder: string, diff: Diff): boolean {
  const [before, after] = [readWords(old), readWords(call)];
  const lostFlags = subtract(before.flags, after.flags).filter(
    (flag) => !diff.hasError(flag.replace(/^-+/, '')) || TIGHTENS.test(flag),
  );
  const gainedFlags = subtract(after.flags, before.flags);
  const hasMoved = (word: string) =>
    diff.edits.has(posix.join(folder, word)) &&
    /\.\w+$|rc$|ignore$/.test(word) &&
    (diff.read(posix.join(folder, word), 'after') === undefined || isSuccessorFile(word));
  const isSuccessorFile = (word: string) =>
    diff.newFiles.has(posix.join(folder, word)) &&
    before.operands.some((operand) => diff.edits.has(posix.join(folder, operand)));
  const lostOperands = subtract(before.operands, after.operands).filter((word) => !hasMoved(word));
  const gainedOperands = subtract(after.operands, before.operands).filter(
    (word) => !hasMoved(word) && !(word === '0' && gainedFlags.includes('--max-warnings')),
  );
  // More to lint or to compile is stricter. For a test runner, an operand is a filter.
  const widens = old.category !== 'test' && before.operands.length > 0 && gainedFlags.length === 0;
  if (lostOperands.length > 0 || (gainedOperands.length > 0 && !widens)) return false;

  const countTight = (flags: string[]) => flags.filter((flag) => TIGHTENS.test(flag)).length;
  if (countTight(lostFlags) > countTight(gainedFlags)) return false;
  const unknown = gainedFlags.length - countTight(gainedFlags);
  return !diff.isRepair || unknown <= subtract(before.flags, after.flags).length;
}

function readWords({ args, packages }: Call): Words {
  const words = args.flatMap((word) => (word.startsWith('-') ? word.split(/=(.*)/, 2) : word));
  const isNeutral = (word: string, index: number) =>
    NEUTRAL.test(word) ||
    NEUTRAL_WITH_VALUE.test(word) ||
    NEUTRAL_WITH_VALUE.test(words[index - 1] ?? '') ||
    /^(?:--|run|\.)$/.test(word);
  const telling = words.filter((word, index) => !isNeutral(word, index));
  return {
    flags: telling.filter((word) => word.startsWith('-')),
    operands: [...telling.filter((word) => !word.startsWith('-')), ...packages].map((word) =>
      word.replace(/^\.\/|\/$/g, ''),
    ),
  };
}
