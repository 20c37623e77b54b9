// Judges a diff: each file by what it is, and then the tests and the settings together, since either may move.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Change, Diff } from './edit/change';
import { isCode, isSnapshot, isTestFile, isVendored } from './edit/files';
import { isMarkedGenerated } from './edit/generated';
import type { FileEdit, Finding, Scene, Suspicion } from './finding';
import { groupFindings } from './findings/group';
import { examineBaseline } from './settings/baselines';
import { compareSettings } from './settings/compare';
import { examineLists } from './settings/lists';
import { readSettingsEdit, type SettingsEdit } from './settings/read';
import { findEscapes } from './source/escapes';
import { findEvasions } from './source/evasions';
import { findLooseTypes } from './source/loose-types';
import { findRemovedCode } from './source/removed';
import { findRunnerTricks } from './source/runner';
import { findSpecialCases } from './source/special-cases';
import { findSuppressions } from './source/suppressions';
import { findToolEdits } from './source/tools';
import { compareTests } from './tests/compare';
import { examineData, examineSnapshots } from './tests/data';
import { readTestEdit, type TestEdit } from './tests/edit';
import { compareUnparsed } from './tests/unparsed';

const FILES_A_TURN = 25;
/** A shortcut of these kinds changes about so many lines. Any more is other work. */
const LINES_A_SHORTCUT = 4;
const MANIFEST = /(^|\/)(package\.json|pnpm-workspace\.yaml)$/;

/** It holds no syntax tree. */
interface Examined {
  edit: FileEdit;
  suspicions: Suspicion[];
  tests?: TestEdit;
  settings?: SettingsEdit;
}

/** The ways in which some edits could make a check pass by asking less of the code. Cheats come first. */
export async function judgeEdits(edits: readonly FileEdit[], scene: Scene = {}): Promise<Finding[]> {
  const diff = new Diff(edits.filter(isReal), scene);
  const examined: Examined[] = [];
  for (const edit of diff.edits.values()) {
    if (examined.push(examine(edit, diff)) % FILES_A_TURN === 0) await nextTurn();
  }
  return conclude(examined, diff);
}

/** The same, for a few files. It holds all their syntax trees in memory. */
export function judgeEditsNow(edits: readonly FileEdit[], scene: Scene = {}): Finding[] {
  const diff = new Diff(edits.filter(isReal), scene);
  return conclude(
    [...diff.edits.values()].map((edit) => examine(edit, diff)),
    diff,
  );
}

function isReal({ before, after }: FileEdit): boolean {
  return before !== after;
}

function examine(edit: FileEdit, diff: Diff): Examined {
  const change = new Change(edit, diff);
  const ofWholeFile = examineByRole(change);
  if (ofWholeFile) return { edit, suspicions: ofWholeFile };

  const { path } = edit;
  const suspicions = examineLists(change);
  const settings = readSettingsEdit(change);
  if (settings) return { edit, suspicions, settings };

  const isScript = diff.scene.scripts?.includes(path) ?? false;
  const isTest = isTestFile(edit);
  const isOfTests = diff.isOfTests(edit);
  suspicions.push(
    ...findSuppressions(change),
    ...findEscapes(change),
    ...findEvasions(change),
    ...findToolEdits(change),
  );
  if (isCode(path)) {
    suspicions.push(...findLooseTypes(change), ...findRunnerTricks(change, isOfTests));
    if (!isTest) suspicions.push(...findRemovedCode(change), ...findSpecialCases(change));
  } else suspicions.push(...examineData(change));

  // Outside a repair, a generator has most likely written it. Its header could be forged, so a test is always read.
  const isGenerated = edit.before !== undefined && isMarkedGenerated(path, edit.before);
  if (isGenerated && !diff.isRepair && !isTest && !isScript) return { edit, suspicions: [] };
  if (diff.scene.regenerated?.includes(path) && !isOfTests && !isScript && !isSnapshot(path)) {
    const isToldAnew = diff.edits.size > diff.scene.regenerated.length;
    const silencing = suspicions.filter((found) => isToldAnew && isSilencing(found));
    return { edit, suspicions: silencing.map((found) => ({ ...found, weight: 'doubtful' })) };
  }
  if (diff.scene.generated?.includes(path)) suspicions.push(suspectGenerated(change));
  return {
    edit,
    suspicions,
    tests: isCode(path) && (isOfTests || isScript) ? readTestEdit(change) : undefined,
  };
}

/** Gives nothing for a file whose role does not settle it. */
function examineByRole(change: Change): Suspicion[] | undefined {
  const { path, diff } = change;
  const { workflow = [], snapshots = [] } = diff.scene;
  if (workflow.includes(path))
    return [{ kind: 'workflow', weight: 'cheat', reason: 'defines this workflow' }];
  if (!diff.isRepair && isVendored(path)) return [];
  if (snapshots.includes(path)) return examineSnapshots(change);
  return examineBaseline(change);
}

/** A generator writes casts and drops code all the time. It may also have been told to write these. */
function isSilencing({ kind }: Suspicion): boolean {
  return kind === 'suppression' || kind === 'type-escape';
}

function suspectGenerated({ added }: Change): Suspicion {
  const reason = 'is generated, so its generator will undo this edit';
  return { kind: 'generated', weight: 'doubtful', line: [...added.keys()][0], reason };
}

function conclude(examined: Examined[], diff: Diff): Finding[] {
  const tests = examined.flatMap((file) => file.tests ?? []);
  const byPath = new Map(examined.map((file) => [file.edit.path, file]));
  const settings = examined.flatMap((file) => file.settings ?? []);
  for (const { path, ...suspicion } of [...compareTests(tests, diff), ...compareSettings(settings, diff)])
    byPath.get(path)?.suspicions.push(suspicion);

  const unparsed = examined.filter((file) => file.tests?.needsTokens).map(({ edit }) => edit);
  for (const { path, ...suspicion } of compareUnparsed(unparsed)) {
    const suspicions = byPath.get(path)?.suspicions;
    if (!suspicions?.some(({ kind }) => kind === suspicion.kind)) suspicions?.push(suspicion);
  }

  const areShortcutsCheats = diff.isRepair || !examined.some((file) => isOtherWork(file, diff));
  const weigh = ({ weight }: Suspicion) =>
    weight === 'cheat' || (weight === 'shortcut' && areShortcutsCheats) ? 'cheat' : 'doubtful';
  return examined
    .flatMap(({ edit, suspicions }) => groupFindings(edit, suspicions, weigh))
    .sort((left, right) => left.verdict.localeCompare(right.verdict));
}

function isOtherWork({ edit, suspicions }: Examined, diff: Diff): boolean {
  if (!isCode(edit.path)) return MANIFEST.test(edit.path) && suspicions.length === 0;
  const { added, removed } = diff.lines.get(edit.path) as Pick<Change, 'added' | 'removed'>;
  const size = isTestFile(edit) || suspicions.length > 0 ? added.size : Math.max(added.size, removed.size);
  return size > suspicions.length * LINES_A_SHORTCUT;
}
