import { statSync } from 'node:fs';
import { join } from 'node:path';
import type * as Core from '#core';
import { listFolder, treeLockFolder } from '#disk';
import type { ObserveOptions } from './observe';
import { noteGreens, openPairingStore } from './pair/disk-store';
import { pair, type PairingStore } from './pair/pairer';
import type * as Recall from './recall/recall';
import type * as Rules from './recall/rules';
import { replace } from './record/files';
import { ledgerSize } from './record/ledger';
import type { Stored } from './record/log';
import type { Observation } from './record/observation';
import { type LearningPaths, userFolder } from './record/paths';
import type * as Retention from './retention/forget';

/* eslint-disable @typescript-eslint/no-require-imports -- each is slow to load, and seldom needed */
const recalling = () => require('./recall/recall') as typeof Recall;
const ruling = () => require('./recall/rules') as typeof Rules;
const retention = () => require('./retention/forget') as typeof Retention;
const core = () => require('#core') as typeof Core;
/* eslint-enable @typescript-eslint/no-require-imports */

const CLIENTS = ['claude', 'codex', 'gemini', 'opencode'];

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
    const noted = waiting ? ledgerSize(paths) : undefined;
    if (!isPlainPass && pair(paths, { ...store, show }, seen, stored) !== false) return text;
    passed.push(stored.command ?? '');
    const hasFixed =
      noted !== undefined &&
      recall &&
      ['exec', ...CLIENTS].includes(seen.source) &&
      ledgerSize(paths) > noted;
    return hasFixed ? ruling().describeOtherPlaces(paths, stored.id) : undefined;
  });
  if (noteGreen && passed.length > 0) noteGreens(paths, passed, noteGreen);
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
  return folders.some((folder) => listFolder(folder).length > 0) ? recalling().brief(paths, cwd) : undefined;
}

function isHeld({ stateDir, root }: LearningPaths): boolean {
  const hasClaim = listFolder(treeLockFolder(stateDir, root)).length > 0;
  return hasClaim && core().isTreeHeld(stateDir, root);
}
