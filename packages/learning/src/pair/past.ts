import { join } from 'node:path';
import { readJsonLines } from '#disk';
import { findTranscripts, readTranscript, type Transcript } from '../clients/transcripts';
import { append } from '../record/files';
import { archiveFiles, logFiles, readLog, record, storable, type Stored } from '../record/log';
import type { Observation, OpenFailure } from '../record/observation';
import type { LearningPaths } from '../record/paths';
import { pair, type PairingStore } from './pairer';

/** Records and pairs events of the past. The tree has moved on, so their own edits stand in for snapshots. */
export function replayEvents(paths: LearningPaths, events: readonly Observation[]): void {
  let open: OpenFailure[] = [];
  const seen: Stored[] = [];
  const store: PairingStore = {
    open: () => open,
    add: (failure) => void open.push(failure),
    close(failure) {
      open = open.filter((one) => one !== failure);
      return true;
    },
    events: () => seen.slice(-500),
    snapshot: () => undefined,
    green: () => undefined,
    show: () => [],
  };
  for (const [index, stored] of storable(paths, events).entries()) {
    seen.push(stored);
    pair(paths, store, events[index] ?? stored, stored);
  }
  record(paths, seen);
}

/** Reads the clients' transcripts of this working tree. Gives how many there were, and how many events were new. */
export async function learnFromTranscripts(
  paths: LearningPaths,
  onProgress: (done: number, total: number, next: Transcript) => void,
) {
  const keyOf = ({ session, id }: Observation) => `${session}:${id}`;
  // A hook gives a prompt another id than the transcript does.
  const textOf = ({ session, text }: Observation) => `${session}:${text}`;
  const known = new Set<string>();
  for (const file of [...archiveFiles(paths), ...logFiles(paths)])
    for (const seen of readLog(file)) known.add(keyOf(seen)).add(textOf(seen));
  // Retention removes observations, so how far each transcript was read is kept apart from them.
  const marks = join(paths.folder, 'transcripts.jsonl');
  const stored = readJsonLines<{ file: string; events: number }>(marks, 1);
  const taken = new Map(stored.map(({ file, events }) => [file, events]));
  const transcripts = findTranscripts(paths.root);
  const total = { transcripts: 0, events: 0 };
  for (const [index, transcript] of transcripts.entries()) {
    onProgress(index, transcripts.length, transcript);
    const all = await readTranscript(transcript, paths.root);
    const isKnown = (event: Observation) =>
      known.has(keyOf(event)) || (event.kind === 'prompt' && known.has(textOf(event)));
    const fresh = all.slice(taken.get(transcript.file)).filter((event) => !isKnown(event));
    for (const event of fresh) known.add(keyOf(event));
    replayEvents(paths, fresh);
    if (all.length > (taken.get(transcript.file) ?? 0))
      append(paths, marks, [{ version: 1, file: transcript.file, events: all.length }]);
    total.transcripts += Number(all.length > 0);
    total.events += fresh.length;
  }
  return total;
}
