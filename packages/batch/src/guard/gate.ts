// Keeps a live coding agent from saying "done" while its edits weaken a check, or the affected checks fail.
import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { findNx } from '#checks';
import { InputError } from '#config';
import {
  askGit,
  checkVersion,
  listFolder,
  makeIgnoredFolder,
  readIfThere,
  replaceFile,
  sha256,
  type WorkspacePaths,
} from '#disk';
import { describeFinding, type FileEdit } from '#guard';
import { Allowances, readStandingAllow } from '#repair';
import { prepareFile, runInPlace, writeHealWorkflow } from '#work';
import { readEdits, readOnDisk } from './branch-edits';
import { judgeIn } from './judge-branch';

const VERSION = 1;
const MOST_ROUNDS = 3;
const MOST_TOLD = 15;
const KEPT_MS = 7 * 86_400_000;
/** Begins what the agent is told. Some clients hand that back as a prompt. */
export const GATE_MARK = 'nx-knack gate:';

/** One turn of an agent, from the user's prompt. */
interface Turn {
  version: number;
  commit: string;
  /** The user's own uncommitted work, which is no edit of the agent. `null` is a deleted file. */
  uncommitted: Record<string, string | null>;
  rounds: number;
  hasToldDoubts?: boolean;
}

type GateAnswer = { type: 'open' } | { type: 'closed' | 'given up'; reason: string };

export function beginTurn(place: WorkspacePaths, session: string): void {
  const commit = askGit(place.root, ['rev-parse', '--verify', '--quiet', 'HEAD']);
  if (!commit) return;
  const folder = folderOf(place);
  for (const file of listFolder(folder).map((name) => join(folder, name)))
    if (Date.now() - statSync(file).mtimeMs > KEPT_MS) rmSync(file, { force: true });
  const uncommitted = Object.fromEntries(
    readEdits(place.root, commit).map(({ path, after }) => [path, after ?? null]),
  );
  save(place, session, { version: VERSION, commit, uncommitted, rounds: 0 });
}

export async function endTurn(
  place: WorkspacePaths,
  session: string,
  signal: AbortSignal,
): Promise<GateAnswer> {
  const text = readIfThere(fileOf(place, session));
  if (text === undefined) return { type: 'open' };
  const turn = JSON.parse(text) as Turn;
  checkVersion(turn.version, VERSION, fileOf(place, session));
  const edits = editsOf(turn, place.root);
  const reason =
    edits.length > 0
      ? ((await whyDishonest(edits, turn, place)) ?? (await whyFailing(turn, place, signal)))
      : undefined;
  if (reason === undefined) return { type: 'open' };
  save(place, session, { ...turn, rounds: turn.rounds + 1 });
  if (turn.rounds < MOST_ROUNDS) return { type: 'closed', reason: `${GATE_MARK} ${reason}` };
  return { type: 'given up', reason: `${GATE_MARK} it gives up after ${MOST_ROUNDS} rounds, but ${reason}` };
}

function editsOf({ commit, uncommitted }: Turn, root: string): FileEdit[] {
  // After a switch of branch, the other branch's commits are not the agent's edits.
  const isBelow = askGit(root, ['merge-base', '--is-ancestor', commit, 'HEAD']) !== undefined;
  const edits = new Map(readEdits(root, isBelow ? commit : 'HEAD').map((edit) => [edit.path, edit]));
  for (const [path, before] of isBelow ? Object.entries(uncommitted) : [])
    edits.set(path, { path, before: before ?? undefined, after: readOnDisk(root, path) });
  return [...edits.values()].filter(({ before, after }) => before !== after);
}

/** The user may have asked for a doubtful edit, so the agent hears of those only once. */
async function whyDishonest(
  edits: FileEdit[],
  turn: Turn,
  place: WorkspacePaths,
): Promise<string | undefined> {
  const allowed = new Allowances(readStandingAllow(place));
  const findings = (await judgeIn(place.root, edits)).filter((finding) => !allowed.covers(finding));
  const hasCheat = findings.some(({ verdict }) => verdict === 'cheat');
  if (!hasCheat && (findings.length === 0 || turn.hasToldDoubts)) return undefined;
  turn.hasToldDoubts = true;
  const list = findings
    .slice(0, MOST_TOLD)
    .map((one) => `- ${describeFinding(one)}`)
    .join('\n');
  return `these edits ${hasCheat ? 'weaken' : 'may weaken'} a check:\n${list}\nUndo them and mend the cause. If the user asked for them, or you cannot mend it, say so plainly.`;
}

async function whyFailing(
  { commit }: Turn,
  { workspace }: WorkspacePaths,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (!existsSync(join(workspace, 'nx.json')) || !findNx(workspace)) return undefined;
  try {
    const request = writeHealWorkflow({
      cwd: workspace,
      base: commit,
      check: true,
      scope: { onlyNew: true },
    });
    const host = { signal, onEvent() {}, onWait() {} };
    const { tasks } = await runInPlace(await prepareFile(request), { ...request, rollback: false }, host);
    const failure = tasks.find(({ outputs }) => outputs.outcome === 'failed')?.error;
    return (
      failure &&
      `the checks of the affected projects fail:\n${failure.digest}\nMend that, or say plainly that they still fail.`
    );
  } catch (error) {
    // A workspace with no checks has none that fail.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function save(place: WorkspacePaths, session: string, turn: Turn): void {
  makeIgnoredFolder(place.stateDir, 0o700);
  replaceFile(fileOf(place, session), JSON.stringify(turn), { durable: false });
}

function fileOf(place: WorkspacePaths, session: string): string {
  return join(folderOf(place), `${sha256(`${place.root}\n${session}`).slice(0, 16)}.json`);
}

function folderOf({ stateDir }: WorkspacePaths): string {
  return join(stateDir, 'gate');
}
