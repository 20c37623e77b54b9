import { resolve } from 'node:path';
import type { FileTextChanges } from 'typescript';
import { groupBy } from '#disk';
import type { FixRequest } from '../questions';
import { addMissingAwaits } from './add-awaits';
import {
  applyChanges,
  type FileUnderFix,
  listFileErrors,
  listOfferedFixes,
  readWholeText,
} from './file-under-fix';

/** Gives the file's new text. What a fix would change in other files is left out. */
export function applyFixes(fixes: FixRequest[], file: FileUnderFix): string {
  for (const [name, requests] of groupBy(fixes, (fix) => fix.name)) {
    if (name === 'addMissingAwait') addMissingAwaits(file);
    else applyEverywhere(name, new Set(requests.map(({ code }) => code)), file);
  }
  return readWholeText(file);
}

function applyEverywhere(name: string, codes: Set<number>, file: FileUnderFix): void {
  const { path, project } = file;
  const { service } = project.update();
  const layout = project.ts.getDefaultFormatCodeSettings();
  try {
    applyToFile(service.getCombinedCodeFix({ type: 'file', fileName: path }, name, layout, {}).changes, file);
  } catch {
    // It throws "Changes overlap" where two of its fixes do.
    applyOneAtATime(name, codes, file);
  }
}

function applyOneAtATime(name: string, codes: Set<number>, file: FileUnderFix): void {
  const listErrors = () => listFileErrors(file).filter(({ code }) => codes.has(code));
  for (let roundsLeft = listErrors().length; roundsLeft > 0; roundsLeft--) {
    const offered = listErrors().flatMap((error) => listOfferedFixes(error, file));
    const fix = offered.find(({ fixId, fixName }) => fixId === name || fixName === name);
    if (!fix) return;
    applyToFile(fix.changes, file);
  }
}

function applyToFile(changes: readonly FileTextChanges[], file: FileUnderFix): void {
  const ofFile = changes.filter(({ fileName }) => resolve(fileName) === file.path);
  applyChanges(
    ofFile.flatMap(({ textChanges }) => textChanges),
    file,
  );
}
