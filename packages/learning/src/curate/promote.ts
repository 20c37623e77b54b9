import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { WorkspacePaths } from '#disk';
import { dayOf } from '../instincts/confidence';
import { renderInstinct } from '../instincts/file';
import type { StoredInstinct } from '../instincts/library';
import { withLibrary } from '../instincts/open';
import { agree, type Claim, claimOf, contradict } from '../instincts/similarity';
import { replace } from '../record/files';
import { learningPathsOf, userFolder } from '../record/paths';
import { hasLearned, identityOf, listClones } from '../record/workspaces';
import { findInstinct, listInstincts } from './manage';

interface Promotion {
  promoted: { id: string; confidence: number; workspaces: string[]; file: string }[];
  skipped: { id: string; why: string }[];
}

interface Held {
  one: StoredInstinct;
  claim: Claim;
  workspace: { id: string; name: string };
}

/** Makes global what two or more workspaces agree on and none contradicts, or else the one that is named. */
export function promoteInstincts(
  place: WorkspacePaths,
  { id, dryRun = false, minConfidence = 0.8 }: { id?: string; dryRun?: boolean; minConfidence?: number },
): Promotion {
  const globals = listInstincts(place)
    .instincts.filter(({ scope }) => scope === 'global')
    .map(claimOf);
  const named = id === undefined ? undefined : findInstinct(place, id);
  const all = named ? [{ one: named, claim: claimOf(named), workspace: identityOf(place) }] : heldAnywhere();
  const promotion: Promotion = { promoted: [], skipped: [] };
  for (const group of groupsOf(all)) {
    const [best] = group;
    // Clones of one workspace count once, with their highest confidence.
    const each = [...new Map(group.toReversed().map((held) => [held.workspace.id, held])).values()];
    if (!best) continue;
    const others = all.filter((held) => !group.includes(held));
    const against = others.find(({ claim }) => contradict(claim, best.claim));
    const namesake = others.find(
      ({ one, workspace }) => one.id === best.one.id && workspace.id !== best.workspace.id,
    );
    if (!named && each.length < 2 && !namesake) continue;

    const confidence =
      Math.round((100 * each.reduce((sum, { one }) => sum + one.confidence, 0)) / each.length) / 100;
    const file = join(userFolder(), 'instincts', `${best.one.id}.md`);
    const why = [
      against && `${against.workspace.name} says the opposite, in ${against.one.id}`,
      !named && each.length < 2 && `${namesake?.workspace.name} has this id for other advice`,
      !named && confidence < minConfidence && `its mean confidence, ${confidence}, is below ${minConfidence}`,
      (existsSync(file) ||
        globals.some((claim) => agree(claim, best.claim)) ||
        promotion.promoted.some((one) => one.file === file)) &&
        'a global instinct has this advice or this id already',
    ].find(Boolean);
    if (why) {
      if (!promotion.skipped.some((one) => one.id === best.one.id))
        promotion.skipped.push({ id: best.one.id, why });
      continue;
    }
    const workspaces = each.map(({ workspace }) => workspace.name).sort();
    const { project, project_id, project_name, files, ...kept } = best.one.fields;
    const fields = {
      ...kept,
      scope: 'global',
      promoted_date: dayOf(Date.now()),
      seen_in_projects: String(each.length),
    };
    if (!dryRun) replace(learningPathsOf(place), file, renderInstinct({ ...best.one, confidence, fields }));
    promotion.promoted.push({ id: best.one.id, confidence, workspaces, file });
  }
  return promotion;
}

function heldAnywhere(): Held[] {
  return listClones().flatMap((workspace) => {
    const paths = learningPathsOf(workspace);
    const own = hasLearned(paths)
      ? withLibrary(paths, {}, (library) => library.find('folder != ?', library.global))
      : [];
    return own
      .filter(({ status }) => status === 'active')
      .map((one) => ({ one, claim: claimOf(one), workspace }));
  });
}

/** Each group starts with its most trusted. Lessons of fixes are compared only with those for the same error. */
function groupsOf(all: readonly Held[]): Held[][] {
  const byError = new Map<string | undefined, Held[][]>();
  for (const held of all.toSorted((a, b) => b.one.confidence - a.one.confidence)) {
    const groups = byError.get(held.claim.fingerprint) ?? [];
    const group = groups.find(([first]) => first && agree(first.claim, held.claim));
    if (group) group.push(held);
    else byError.set(held.claim.fingerprint, [...groups, [held]]);
  }
  return [...byError.values()].flat();
}
