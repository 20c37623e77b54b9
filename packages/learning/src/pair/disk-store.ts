import { rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, listFolder, readIfThere } from '#disk';
import { replace } from '../record/files';
import { IDLE_MARK, isIdle } from '../record/idle';
import { recent } from '../record/log';
import { type OpenFailure, VERSION } from '../record/observation';
import type { LearningPaths } from '../record/paths';
import { hashOf, saveChangedFiles } from './changed-files';
import { TIME_LIMIT_MS } from './match';
import type { PairingStore } from './pairer';

const MOST_GREENS = 2000;

/** Each open failure is a file, so that processes need no lock: the one that removes it has closed it. */
export function openPairingStore(paths: LearningPaths): Omit<PairingStore, 'show'> {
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
    open: () => (open ??= listFolder(folder).flatMap(read)),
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

/** Notes the tree on which some commands passed. */
export function noteGreens(paths: LearningPaths, commands: readonly string[], patienceMs: number): void {
  const snapshot = saveChangedFiles(paths, { patienceMs, texts: false });
  const greens = readGreens(paths);
  for (const command of commands) greens[command] = snapshot;
  const latest = Object.fromEntries(Object.entries(greens).slice(-MOST_GREENS));
  replace(paths, greenFile(paths), JSON.stringify({ version: VERSION, greens: latest }));
}

function greenFile(paths: LearningPaths): string {
  return join(paths.folder, 'snapshots', `green-${hashOf(paths.root)}.json`);
}

function readGreens(paths: LearningPaths): Record<string, string | undefined> {
  const text = readIfThere(greenFile(paths));
  return (JSON.parse(text?.endsWith('}') ? text : '{}') as { greens?: Record<string, string> }).greens ?? {};
}
