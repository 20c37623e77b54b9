// Adds to a plan the edits to comments and documents. Each has the grade of its change.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { canWriteBack } from '#disk';
import { applyRewrites, stringOf } from '#syntax';
import { matchData } from './data';
import { classifyDocument } from './documents';
import { MentionFinder } from './find';
import type { FindRoute } from './mention';
import type { Refactoring } from '../model/change';
import type { Workspace } from '../model/workspace';
import { isRelative } from '../modules/specifiers';
import type { Grade, Plan } from '../plan/plan';
import { findModule, type Routes } from '../plan/routes';

/** A branch whose code needs no edit gets none to its words either. */
export async function addMentions(plan: Plan, workspace: Workspace): Promise<Plan> {
  const { files, changes, routes } = plan;
  if (files.length === 0) return plan;
  const planned = new Map(files.map((file) => [file.path, file]));
  const read = (path: string) => planned.get(path)?.drafted.text ?? workspace.read(path);
  const finder = new MentionFinder(changes, { ...workspace, read }, recallRoutes(routes));
  const isData = matchData(workspace);
  const hasProved = files.some(({ original, proved }) => proved.text !== original);

  for (const path of finder.listPaths()) {
    const original = planned.get(path)?.original ?? workspace.read(path) ?? '';
    if (!canWriteBack(original) || classifyDocument(path, workspace) || !workspace.mayWrite(path)) continue;
    if (isData(path)) continue;
    const untouched = { text: original, edits: [] };
    const { proved, drafted } = planned.get(path) ?? { proved: untouched, drafted: untouched };
    const ofDrafted = finder.find(path, drafted.text);
    const ofProved = proved.text === drafted.text ? ofDrafted : finder.find(path, proved.text);
    const file = {
      path,
      original,
      proved: mend(proved, hasProved ? ofProved.filter(({ change }) => !change.doubt) : []),
      drafted: mend(drafted, ofDrafted),
    };
    if (file.drafted.text !== original) planned.set(path, file);
    await nextTurn();
  }
  return { ...plan, files: [...planned.values()] };
}

function mend({ text, edits }: Grade, mentions: ReturnType<MentionFinder['find']>): Grade {
  const rewrites = mentions.flatMap((mention) =>
    mention.text === undefined ? [] : { ...mention, text: mention.text },
  );
  const move = (offset: number, earlier = rewrites.filter(({ end }) => end <= offset)) =>
    earlier.reduce((moved, rewrite) => moved + rewrite.text.length - (rewrite.end - rewrite.start), offset);
  const added = rewrites.map((rewrite, index) => {
    const start = move(rewrite.start, rewrites.slice(0, index));
    return { start, end: start + rewrite.text.length, change: rewrite.change, isMention: true };
  });
  return {
    text: applyRewrites(text, rewrites),
    edits: [...edits.map((edit) => ({ ...edit, start: move(edit.start), end: move(edit.end) })), ...added],
  };
}

/** A relative specifier holds only where it stands. */
function recallRoutes(routes: Routes): FindRoute {
  const known = new Map<string, string>();
  const getKey = ({ title, type, before }: Refactoring, specifier: string) =>
    JSON.stringify([title, type, before.name, specifier]);
  for (const [{ change, node, kind }, route] of routes) {
    const written = stringOf(kind === 'module' ? node : findModule(node));
    const from = (typeof route === 'object' && route.from) || written;
    if (route && written && from && !isRelative(written) && !isRelative(from))
      known.set(getKey(change, written), from);
  }
  return (change, specifier) => known.get(getKey(change, specifier));
}
