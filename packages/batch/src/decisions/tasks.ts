import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Config } from '#config';
import type { EngineTask, Pattern } from '#core';
import { listFolder, readIfThere, treePath, type WorkspacePaths } from '#disk';
import type { Decision } from '#work';
import { folderOfRecords, nextRecord, renderRecord, type Shelf, slugOf } from './records';

/**
 * `draft` writes the record beside the run, to be read before approval. `record` puts it in the tree, and only then
 * takes its number, which another decision may have taken meanwhile.
 */
export function decisionTasks({ title, sections }: Decision, place: WorkspacePaths, config: Config) {
  const at = (path: string) => join(place.workspace, path);
  const shelf: Shelf = {
    list: (folder) => listFolder(at(folder)),
    read: (file) => readIfThere(at(file)),
  };
  const folder = folderOfRecords(shelf, config.decisions?.folder);
  const draft: EngineTask = {
    id: 'adr',
    type: 'adr',
    description: title,
    fingerprint: 'adr',
    execute({ artifactsDir }) {
      const file = join(artifactsDir, `${slugOf(title)}.md`);
      writeFileSync(file, renderRecord(title, 'proposed', sections));
      return { outputs: { draft: file }, artifacts: [file] };
    },
  };
  const record: EngineTask = {
    id: 'record',
    type: 'adr',
    fingerprint: 'record',
    execute({ results }) {
      const file = nextRecord(shelf, folder, title);
      // The person who approves may have edited the draft.
      const text =
        readIfThere(String(results.adr?.outputs.draft)) ?? renderRecord(title, 'proposed', sections);
      mkdirSync(dirname(at(file)), { recursive: true });
      writeFileSync(at(file), text.replace(/^status: proposed/m, 'status: accepted'), { flag: 'wx' });
      return { outputs: { file } };
    },
  };
  const writes: Pattern = { base: treePath(place.root, at(folder)) ?? folder, glob: `*${slugOf(title)}.md` };
  return { draft, record, writes };
}
