import { rmSync, statSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import type * as Core from '#core';
import type { ObserveOptions } from './observe';
import { hashOf, saveChangedFiles } from './pair/changed-files';
import { TIME_LIMIT_MS } from './pair/match';
import { pair, type PairingStore } from './pair/pairer';
import { codeOf, namesIn, readIfThere, replace } from './record/files';
import { type LearningPaths, userFolder } from './record/paths';
import { IDLE_MARK, isIdle } from './record/idle';
import { recent, type Stored } from './record/log';
import { type OpenFailure, type Observation, VERSION } from './record/observation';
import type * as Retention from './retention/forget';
import type * as Recall from './recall/recall';

/* eslint-disable @typescript-eslint/no-require-imports -- each is slow to load, and seldom needed */
const recalling = () => require('./recall/recall') as typeof Recall;
const retention = () => require('./retention/forget') as typeof Retention;
const core = () => require('#core') as typeof Core;
/* eslint-enable @typescript-eslint/no-require-imports */

/** Judges events that have just happened, while the tree is as they saw it. Gives what to show for each. */
export function judgeLive(
  paths: LearningPaths,
  events: readonly Observation[],
  all: readonly Stored[],
  { recall = true, noteGreen }: ObserveOptions,
) {
  // A workflow teaches only once its edits are kept.
  if (isHeld(paths)) return [];
  const store = openPairingStore(paths);
  const waiting = store.open().length > 0;
  const passed: string[] = [];
  const texts = all.map((stored, index) => {
    const seen = events[index] ?? stored;
    let text: string | undefined;
    const show: PairingStore['show'] = (problem) => {
      const known =
        recall && problem.fingerprint
          ? recalling().show(paths, problem, `${stored.session}:${stored.id}`)
          : undefined;
      text = known?.text;
      return known?.ids ?? [];
    };
    const isPlainPass = seen.exitCode === 0 && seen.source === 'nx' && !waiting;
    if (isPlainPass || pair(paths, { ...store, show }, seen, stored) === false)
      passed.push(stored.command ?? '');
    return text;
  });
  if (noteGreen && passed.length > 0) {
    const snapshot = saveChangedFiles(paths, { patienceMs: noteGreen, texts: false });
    const greens = Object.entries({
      ...readGreens(paths),
      ...Object.fromEntries(passed.map((command) => [command, snapshot])),
    });
    replace(
      paths,
      greenFile(paths),
      JSON.stringify({ version: VERSION, greens: Object.fromEntries(greens.slice(-2000)) }),
    );
  }
  tidyDaily(paths);
  return texts;
}

function tidyDaily(paths: LearningPaths): void {
  const stamp = join(paths.folder, 'tidied');
  const last = statSync(stamp, { throwIfNoEntry: false })?.mtimeMs;
  if (last === undefined) replace(paths, stamp, '');
  else if (Date.now() - last > 86_400_000) retention().forgetOld(paths);
}

export function brief(paths: LearningPaths, cwd: string): string | undefined {
  const folders = [paths.folder, join(paths.workspace, '.knack/instincts'), join(userFolder(), 'instincts')];
  tidyDaily(paths);
  return folders.some((folder) => namesIn(folder).length > 0) ? recalling().brief(paths, cwd) : undefined;
}

/** Each open failure is a file, so that processes need no lock: the one that removes it has closed it. */
function openPairingStore(paths: LearningPaths): Omit<PairingStore, 'show'> {
  const folder = join(paths.folder, 'open');
  const tree = hashOf(paths.root).slice(0, 12);
  const fileOf = ({ at, id, session, problem }: OpenFailure) =>
    join(
      folder,
      `${at}-${tree}-${hashOf(`${session}:${id}`)}${isIdle(problem.command) ? IDLE_MARK : ''}.json`,
    );
  let snapshot: { id?: string } | undefined;
  let open: OpenFailure[] | undefined;
  const read = (name: string): OpenFailure[] => {
    if (Date.now() - parseInt(name) > TIME_LIMIT_MS) rmSync(join(folder, name), { force: true });
    const text = name.includes(tree) && name.endsWith('.json') ? readIfThere(join(folder, name)) : undefined;
    // A power cut can leave a file empty.
    const { version, ...failure } = JSON.parse(text?.endsWith('}') ? text : '{}') as OpenFailure & {
      version?: number;
    };
    return version === VERSION ? [failure] : [];
  };
  return {
    open: () => (open ??= namesIn(folder).flatMap(read)),
    add: (failure) => replace(paths, fileOf(failure), JSON.stringify({ version: VERSION, ...failure })),
    close(failure) {
      try {
        unlinkSync(fileOf(failure));
        return true;
      } catch (error) {
        if (codeOf(error) === 'ENOENT') return false;
        throw error;
      }
    },
    events: () => recent(paths),
    snapshot: () => (snapshot ??= { id: saveChangedFiles(paths) }).id,
    green: (command) => readGreens(paths)[command],
  };
}

function greenFile(paths: LearningPaths): string {
  return join(paths.folder, 'snapshots', `green-${hashOf(paths.root)}.json`);
}

function readGreens(paths: LearningPaths): Record<string, string | undefined> {
  const text = readIfThere(greenFile(paths));
  return (JSON.parse(text?.endsWith('}') ? text : '{}') as { greens?: Record<string, string> }).greens ?? {};
}

function isHeld({ stateDir, root }: LearningPaths): boolean {
  const trees = join(stateDir, 'trees');
  return (
    namesIn(trees).some((tree) => namesIn(join(trees, tree, 'lock')).length > 0) &&
    core().isTreeHeld(stateDir, root)
  );
}
