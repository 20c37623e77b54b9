import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import { InputError } from '#config';
import { fileNameOf, type WorkspacePaths } from '#disk';
import { recordedFix } from '#learning';
import { SCENARIOS, scenarioSchema } from './scenario';
import { prove } from './stage';

/** Makes a scenario of a fix that was recorded here, if that fails and passes again in a copy. Gives its file. */
export async function addScenario(
  place: WorkspacePaths,
  fixId: string,
  name: string | undefined,
  signal: AbortSignal,
): Promise<string> {
  const { command, folder, commit, files, solution } = recordedFix(place, fixId);
  const own = fileNameOf(name ?? `fix-${fixId}`);
  const file = `${SCENARIOS}/${own}.yaml`;
  const path = join(place.workspace, file);
  if (existsSync(path)) throw new InputError(`${file} exists already. Give another --name.`);
  const written = {
    version: 1,
    commit,
    folder: folder || '.',
    files,
    repair: command,
    judge: { run: command },
    solution,
  };
  await prove(
    { ...scenarioSchema.parse(written), name: own, kind: 'repair', standard: false },
    place,
    signal,
  );
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, stringify(written, { lineWidth: 0 }));
  return file;
}
