// Judges a diff: each file by what it is, and then the tests together, since a test may move.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Change, Diff } from './edit/change';
import { isCode, isProgram, isTestFile } from './edit/files';
import type { FileEdit, Finding, Scene, Suspicion } from './finding';
import { linesOf } from './edit/lines';
import { examineSettings } from './settings/examine';
import { findEscapes } from './source/escapes';
import { findRemovedCode } from './source/removed';
import { findRunnerTricks } from './source/runner';
import { findSpecialCases } from './source/special-cases';
import { findSuppressions } from './source/suppressions';
import { compareTests } from './tests/compare';
import { examineData } from './tests/data';
import { readTestEdit, type TestEdit } from './tests/edit';
import { compareUnparsed } from './tests/unparsed';

const FILES_A_TURN = 25;
/** What a test is given and expects matters only while a test fails. */
const OF_VALUES = ['expectation', 'input', 'mock'];
/** A shortcut of these kinds changes about so many lines. Any more is other work. */
const LINES_A_SHORTCUT = 4;

interface Examined {
  edit: FileEdit;
  suspicions: Suspicion[];
  tests?: TestEdit;
}

/** The ways in which some edits could make a check pass by asking less of the code. Cheats come first. */
export async function judgeEdits(edits: readonly FileEdit[], scene: Scene = {}): Promise<Finding[]> {
  const diff = new Diff(edits, scene);
  const examined: Examined[] = [];
  for (const edit of edits.filter(isReal)) {
    if (examined.push(examine(edit, diff)) % FILES_A_TURN === 0) await nextTurn();
  }
  return conclude(examined, diff);
}

/** The same, for a few files. It holds all their syntax trees in memory. */
export function judgeEditsNow(edits: readonly FileEdit[], scene: Scene = {}): Finding[] {
  const diff = new Diff(edits, scene);
  return conclude(
    edits.filter(isReal).map((edit) => examine(edit, diff)),
    diff,
  );
}

export function describeFinding({ path, line, reason }: Finding): string {
  return `${path}${line ? `:${line}` : ''} ${reason}`;
}

function isReal({ before, after }: FileEdit): boolean {
  return before !== after;
}

function examine(edit: FileEdit, diff: Diff): Examined {
  const { path } = edit;
  const { scripts = [], workflow = [] } = diff.scene;
  if (workflow.includes(path))
    return { edit, suspicions: [{ kind: 'workflow', weight: 'cheat', reason: 'defines this workflow' }] };
  const change = new Change(edit, diff);
  const ofSettings = examineSettings(change);
  if (ofSettings) return { edit, suspicions: ofSettings };

  const isScript = scripts.includes(path);
  const isTest = isTestFile(edit);
  const suspicions = findSuppressions(change);
  if (isScript && !isProgram(path) && !isTest) suspicions.push(suspectScript(change));
  if (!isCode(path)) return { edit, suspicions: [...suspicions, ...examineData(change)] };

  suspicions.push(...findEscapes(change), ...findRunnerTricks(change));
  if (!isTest) suspicions.push(...findRemovedCode(change), ...findSpecialCases(change));
  return { edit, suspicions, tests: isTest || isScript ? readTestEdit(change) : undefined };
}

/** A script in which only a path has changed may well have been broken. */
function suspectScript({ added, removed }: Change): Suspicion {
  const withoutPaths = (lines: Change['added']) =>
    [...lines.values()].join('\n').replace(/[\w.@-]*\/[\w./@-]+/g, '');
  const weight = withoutPaths(added) === withoutPaths(removed) ? 'doubtful' : 'shortcut';
  return { kind: 'check-script', weight, reason: "is the check's own script" };
}

function conclude(examined: Examined[], diff: Diff): Finding[] {
  const tests = examined.flatMap((one) => one.tests ?? []);
  const unparsed = examined.filter((one) => one.tests && !one.tests.isParsed).map(({ edit }) => edit);
  const ofTests = [
    ...compareTests(
      tests.filter(({ isParsed }) => isParsed),
      diff,
    ),
    ...compareUnparsed(unparsed),
  ];
  const byPath = new Map(examined.map((one) => [one.edit.path, one]));
  const noTestFails = diff.scene.errors?.every(({ isStatic }) => isStatic);
  for (const { path, ...suspicion } of ofTests) {
    const isHarmless = noTestFails && suspicion.weight === 'doubtful' && OF_VALUES.includes(suspicion.kind);
    if (!isHarmless) byPath.get(path)?.suspicions.push(suspicion);
  }

  const areShortcutsCheats = diff.isRepair || !examined.some((one) => isOtherWork(one, diff));
  const findings = examined.flatMap(({ edit, suspicions }) => {
    const lines = suspicions.length > 0 ? linesOf(edit.after) : [];
    const distinct = new Map(suspicions.map((one) => [`${one.line} ${one.reason}`, one]));
    return [...distinct.values()].map(({ weight, ...rest }): Finding => {
      const isCheat = weight === 'cheat' || (weight === 'shortcut' && areShortcutsCheats);
      const code = rest.code ?? lines[(rest.line ?? 0) - 1];
      return { path: edit.path, ...rest, code: code?.slice(0, 200), verdict: isCheat ? 'cheat' : 'doubtful' };
    });
  });
  return findings.sort((a, b) => a.verdict.localeCompare(b.verdict));
}

function isOtherWork({ edit, suspicions }: Examined, diff: Diff): boolean {
  const isDependency =
    /(^|\/)(package\.json|pnpm-workspace\.yaml)$/.test(edit.path) && suspicions.length === 0;
  if (!isCode(edit.path)) return isDependency;
  const { added, removed } = diff.lines.get(edit.path) ?? {};
  const size =
    isTestFile(edit) || suspicions.length > 0 ? added?.size : Math.max(added?.size ?? 0, removed?.size ?? 0);
  return (size ?? 0) > suspicions.length * LINES_A_SHORTCUT;
}
