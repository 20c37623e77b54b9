import { join } from 'node:path';
import { findTranscripts, readTranscript, type Transcript } from '../clients/transcripts';
import { append, readIfThere, recordsIn } from '../record/files';
import type { Home } from '../record/home';
import { archiveFiles, logFiles, readLog, record, storable, type Stored } from '../record/log';
import type { Failure, Observation } from '../record/observation';
import { pair, type Scene } from './pairer';

/** Records and pairs events of the past. The tree has moved on, so their own edits stand in for snapshots. */
export function replayEvents(home: Home, events: readonly Observation[]): void {
  let open: Failure[] = [];
  const seen: Stored[] = [];
  const scene: Scene = {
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
  for (const [index, stored] of storable(home, events).entries()) {
    seen.push(stored);
    pair(home, scene, events[index] ?? stored, stored);
  }
  record(home, seen);
}

/** Reads the clients' transcripts of this working tree. Gives how many there were, and how many events were new. */
export async function learnFromTranscripts(
  home: Home,
  onProgress: (done: number, total: number, next: Transcript) => void,
) {
  const keyOf = ({ session, id }: Observation) => `${session}:${id}`;
  // A hook gives a prompt another id than the transcript does.
  const textOf = ({ session, text }: Observation) => `${session}:${text}`;
  const known = new Set<string>();
  for (const file of [...archiveFiles(home), ...logFiles(home)])
    for (const seen of readLog(file)) known.add(keyOf(seen)).add(textOf(seen));
  // Retention removes observations, so how far each transcript was read is kept apart from them.
  const marks = join(home.folder, 'transcripts.jsonl');
  const stored = recordsIn<{ file: string; events: number }>(readIfThere(marks) ?? '', 1, marks);
  const taken = new Map(stored.map(({ file, events }) => [file, events]));
  const transcripts = findTranscripts(home.root);
  const total = { transcripts: 0, events: 0 };
  for (const [index, transcript] of transcripts.entries()) {
    onProgress(index, transcripts.length, transcript);
    const all = await readTranscript(transcript, home.root);
    const isKnown = (event: Observation) =>
      known.has(keyOf(event)) || (event.kind === 'prompt' && known.has(textOf(event)));
    const fresh = all.slice(taken.get(transcript.file)).filter((event) => !isKnown(event));
    for (const event of fresh) known.add(keyOf(event));
    replayEvents(home, fresh);
    if (all.length > (taken.get(transcript.file) ?? 0))
      append(home, marks, [{ version: 1, file: transcript.file, events: all.length }]);
    total.transcripts += Number(all.length > 0);
    total.events += fresh.length;
  }
  return total;
}
