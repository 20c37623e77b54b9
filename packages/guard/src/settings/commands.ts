// Whether a changed command of a check asks less.
import { posix } from 'node:path';
import { callsIn } from '#diagnose';
import type { Diff } from '../edit/change';
import { subtract } from '../edit/lines';
import type { KeyChange, Loosening } from './direction';

const OF_CHECK =
  /(^|[:_-]|^pre|^post)(test|lint|type-?check|types|tsc|build|check|verify|validate|ci|format|e2e)/i;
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

export function compareCommands(
  { setting, lost, gained, isNew }: KeyChange,
  diff: Diff,
): Loosening | undefined {
  const { keys, path } = setting;
  const [before, after] = [lost.join(' && '), gained.join(' && ')];
  const isRun = diff.scene.commands?.some(({ command }) => lost.includes(command));
  const isHook =
    diff.isRepair && /^(?:pre|post)(?!ttier|pare|view|css|install|pack|publish)/.test(String(keys.at(-1)));
  const name =
    keys.find((key) => OF_CHECK.test(key)) ??
    (isRun || isHook || setting.tool === 'ci' ? keys.at(-1) : undefined);
  if (name === undefined) return undefined;
  const subject = `"${name}"`;

  const [oldCalls, calls] = [callsIn(before), callsIn(after)];
  const isOfChecks =
    diff.isRepair || oldCalls.some(({ category }) => /^(test|lint|typecheck)$/.test(String(category)));
  if (!isOfChecks) return undefined;
  const mask = after ? MASKS.exec(after)?.[0] : undefined;
  const loosening = findLoosening(oldCalls, calls);
  const countMasked = (list: Call[]) =>
    list.filter(({ masked, category }) => masked && category !== undefined).length;
  const hidden =
    countMasked(calls) > countMasked(oldCalls)
      ? /\|\| *\S+|[;|&]/.exec(after.replaceAll('&&', ''))?.[0]
      : undefined;
  const defeat = (MASKS.test(before) ? undefined : mask?.trim()) ?? hidden ?? loosening;
  if (defeat !== undefined) {
    const weight = (isNew && keys.includes('scripts')) || defeat === '|' ? 'doubtful' : 'shortcut';
    return { weight, reason: `lets a command pass with "${defeat}"`, subject };
  }
  if (isNew)
    return /^(pre|post)(?!ttier)/.test(name)
      ? { weight: 'doubtful', reason: 'adds a script that runs with a check', subject }
      : undefined;
  // Outside a repair, a command that has gone or changed may well be run under another name.
  if (!diff.isRepair && (setting.tool === 'ci' || !/^(?:test|lint|type-?check|check|verify|e2e)$/.test(name)))
    return undefined;

  const free = [...calls];
  const isKept = (old: Call) => {
    const isSame = (call: Call) => call.program === old.program && call.script === old.script;
    const isSuccessor = (call: Call) =>
      old.category !== undefined &&
      call.category === old.category &&
      !call.script &&
      !/^(node|sh|bash)$/.test(call.program);
    const fits = (call: Call) => keepsDemands(old, call, posix.dirname(path), diff);
    const index = free.findIndex((call) => (isSame(call) || isSuccessor(call)) && fits(call));
    return index >= 0 && free.splice(index, 1).length > 0;
  };
  const isWhole = oldCalls.every(isKept) && (oldCalls.length > 0 || before === after);
  const setsMore = subtract(after.match(VARIABLE) ?? [], before.match(VARIABLE) ?? []).length > 0;
  const addsWork =
    diff.isRepair &&
    (setsMore || free.some(({ category }) => category === undefined || category === 'shell'));
  return isWhole && !addsWork
    ? undefined
    : { weight: 'doubtful', reason: `${after ? 'changes' : 'drops'} a command`, subject };
}

/** A flag that loosens, and that is not just the new name of one that did. */
function findLoosening(oldCalls: Call[], calls: Call[]): string | undefined {
  const listLoose = (list: Call[]) =>
    list.flatMap((call) => readWords(call).flags).filter((flag) => LOOSENS.test(flag));
  const [before, after] = [listLoose(oldCalls), listLoose(calls)];
  return after.length > before.length ? subtract(after, before)[0] : undefined;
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
