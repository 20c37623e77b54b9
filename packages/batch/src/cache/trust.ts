import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandsBehind } from '#checks';
import { type Edits, readSide, treeOf } from '#core';
import { programsIn } from '#diagnose';
import { runFolder, sha256, treePath } from '#disk';
import { type FindingKind, judgeEditsNow } from '#guard';
import { type Allow, Allowances, readStandingAllow } from '#repair';
import { definitionsIn, entriesIn, type PreparedJob, sourcesOf } from '#workflow';

/** A codemod or a migration does these in good faith, so a doubt about one refuses no patch. */
const OF_SOURCE: FindingKind[] = ['cast', 'type-escape', 'code-removed', 'special-case', 'test-runner'];

/** A person's diff may change these in passing. A patch that nobody has read is held to what a repair is. */
const OF_DEMANDS: FindingKind[] = ['settings', 'suppression', 'expectation', 'snapshot'];

/** A patch that this machine made is as trusted as the run that made it. */
export function markLocalPatch(stateDir: string, runId: string, text: string): void {
  writeFileSync(markerFile(stateDir, runId, text), '', { mode: 0o600 });
}

export function isLocalPatch(stateDir: string, runId: string, text: string): boolean {
  return existsSync(markerFile(stateDir, runId, text));
}

/** How a patch that fits the tree would make the checks ask less, outside the paths where its workflow allows that. */
export function weakeningsIn(prepared: PreparedJob, given: Edits) {
  const { place, definition, job, folder, treeFolder } = prepared;
  const holders = [definition.settings, ...entriesIn(definition).map(({ spec }) => spec)] as {
    allow?: Allow[];
  }[];
  const written = { allow: holders.flatMap(({ allow = [] }) => allow), folder: treeFolder };
  const allowed = new Allowances(written, readStandingAllow(place, job.base));
  const tree = treeOf(place);
  const edits = given.changes
    .filter(({ path, before, after }) => !allowed.coversAll(path) && (before ?? after)?.type !== 'folder')
    .map(({ path, before, after }) => ({
      path,
      before: readSide(tree, given, path, before)?.toString(),
      after: readSide(tree, given, path, after)?.toString(),
    }));
  const scripts = definitionsIn(definition)
    .flatMap(({ verify }) => verify)
    .flatMap(({ kind, spec }) => {
      const { nx, cwd = '.' } = spec as { nx?: string[]; cwd?: string };
      const bound = kind.key === 'command' ? kind.bind?.(spec, prepared) : undefined;
      const written = nx?.map((target) => `nx ${target}`) ?? [String(bound ?? kind.describe(spec))];
      return written.flatMap((script) =>
        commandsBehind(script, join(folder, cwd), { workspace: place.workspace, job }),
      );
    })
    .flatMap(({ command, folder: from }) => programsIn(command, from))
    .flatMap((file) => treePath(place.root, file) ?? []);
  const scene = { scripts, workflow: sourcesOf(prepared) };
  const ofAnyDiff = judgeEditsNow(edits, scene).filter(
    ({ verdict, kind }) => verdict === 'cheat' || !OF_SOURCE.includes(kind),
  );
  // A whole file of settings comes or goes with its project.
  const isWhole = (path: string) => edits.some((edit) => edit.path === path && !(edit.before && edit.after));
  const ofRepair = judgeEditsNow(edits, { ...scene, errors: [], mayHideTests: true })
    .filter(({ path, kind }) => OF_DEMANDS.includes(kind) && !(kind === 'settings' && isWhole(path)))
    .filter(({ path }) => !ofAnyDiff.some((found) => found.path === path));
  return [...ofAnyDiff, ...ofRepair].filter((finding) => !allowed.covers(finding));
}

function markerFile(stateDir: string, runId: string, text: string): string {
  return join(runFolder(stateDir, runId), `made-${sha256(text)}`);
}
