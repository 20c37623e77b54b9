import { rmSync, statSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import type * as Core from '#core';
import type { ObserveOptions } from './observe';
import { hashOf, takeSnapshot } from './pair/changed-files';
import { TIME_LIMIT_MS } from './pair/match';
import { pair, type Scene } from './pair/pairer';
import { codeOf, namesIn, readIfThere, replace } from './record/files';
import { type Home, userFolder } from './record/home';
import { IDLE_MARK, isIdle } from './record/idle';
import { recent, type Stored } from './record/log';
import { type Failure, type Observation, VERSION } from './record/observation';
import type * as Retention from './retention/forget';
import type * as Recall from './recall/recall';

/* eslint-disable @typescript-eslint/no-require-imports -- each is slow to load, and seldom needed */
const recalling = () => require('./recall/recall') as typeof Recall;
const retention = () => require('./retention/forget') as typeof Retention;
const core = () => require('#core') as typeof Core;
/* eslint-enable @typescript-eslint/no-require-imports */

/** Judges events that have just happened, while the tree is as they saw it. Gives what to show for each. */
export function judgeLive(
  home: Home,
  events: readonly Observation[],
  all: readonly Stored[],
  { recall = true, noteGreen }: ObserveOptions,
) {
  // A workflow teaches only once its edits are kept.
  if (isHeld(home)) return [];
  const scene = sceneOnDisk(home);
  const waiting = scene.open().length > 0;
  const passed: string[] = [];
  const texts = all.map((stored, index) => {
    const seen = events[index] ?? stored;
    let text: string | undefined;
    const show: Scene['show'] = (problem) => {
      const known =
        recall && problem.fingerprint
          ? recalling().show(home, problem, `${stored.session}:${stored.id}`)
          : undefined;
      text = known?.text;
      return known?.ids ?? [];
    };
    const isPlainPass = seen.exitCode === 0 && seen.source === 'nx' && !waiting;
    if (isPlainPass || pair(home, { ...scene, show }, seen, stored) === false)
      passed.push(stored.command ?? '');
    return text;
  });
  if (noteGreen && passed.length > 0) {
    const snapshot = takeSnapshot(home, { patienceMs: noteGreen, texts: false });
    const greens = Object.entries({
      ...readGreens(home),
      ...Object.fromEntries(passed.map((command) => [command, snapshot])),
    });
    replace(
      home,
      greenFile(home),
      JSON.stringify({ version: VERSION, greens: Object.fromEntries(greens.slice(-2000)) }),
    );
  }
  tidyDaily(home);
  return texts;
}

function tidyDaily(home: Home): void {
  const stamp = join(home.folder, 'tidied');
  const last = statSync(stamp, { throwIfNoEntry: false })?.mtimeMs;
  if (last === undefined) replace(home, stamp, '');
  else if (Date.now() - last > 86_400_000) retention().forgetOld(home);
}

export function brief(home: Home, cwd: string): string | undefined {
  const folders = [home.folder, join(home.workspace, '.knack/instincts'), join(userFolder(), 'instincts')];
  tidyDaily(home);
  return folders.some((folder) => namesIn(folder).length > 0) ? recalling().brief(home, cwd) : undefined;
}

/** Each open failure is a file, so that processes need no lock: the one that removes it has closed it. */
function sceneOnDisk(home: Home): Omit<Scene, 'show'> {
  const folder = join(home.folder, 'open');
  const tree = hashOf(home.root).slice(0, 12);
  const fileOf = ({ at, id, session, problem }: Failure) =>
    join(
      folder,
      `${at}-${tree}-${hashOf(`${session}:${id}`)}${isIdle(problem.command) ? IDLE_MARK : ''}.json`,
    );
  let snapshot: { id?: string } | undefined;
  let open: Failure[] | undefined;
  const read = (name: string): Failure[] => {
    if (Date.now() - parseInt(name) > TIME_LIMIT_MS) rmSync(join(folder, name), { force: true });
    const text = name.includes(tree) && name.endsWith('.json') ? readIfThere(join(folder, name)) : undefined;
    // A power cut can leave a file empty.
    const { version, ...failure } = JSON.parse(text?.endsWith('}') ? text : '{}') as Failure & {
      version?: number;
    };
    return version === VERSION ? [failure] : [];
  };
  return {
    open: () => (open ??= namesIn(folder).flatMap(read)),
    add: (failure) => replace(home, fileOf(failure), JSON.stringify({ version: VERSION, ...failure })),
    close(failure) {
      try {
        unlinkSync(fileOf(failure));
        return true;
      } catch (error) {
        if (codeOf(error) === 'ENOENT') return false;
        throw error;
      }
    },
    events: () => recent(home),
    snapshot: () => (snapshot ??= { id: takeSnapshot(home) }).id,
    green: (command) => readGreens(home)[command],
  };
}

function greenFile(home: Home): string {
  return join(home.folder, 'snapshots', `green-${hashOf(home.root)}.json`);
}

function readGreens(home: Home): Record<string, string | undefined> {
  const text = readIfThere(greenFile(home));
  return (JSON.parse(text?.endsWith('}') ? text : '{}') as { greens?: Record<string, string> }).greens ?? {};
}

function isHeld({ stateDir, root }: Home): boolean {
  const trees = join(stateDir, 'trees');
  return (
    namesIn(trees).some((tree) => namesIn(join(trees, tree, 'lock')).length > 0) &&
    core().isTreeHeld(stateDir, root)
  );
}
