import { type CheckSite, findProject, type TargetRef } from '#checks';
import { callsIn } from '#diagnose';
import { lastProjectGraph } from '#disk';
import { effectOf, Files } from '#pipeline';

const WRITING_NAME = /(^|[:._-])(fix|write|codemod|migrate|rewrite)\b/;

/** A cache hit restores a target's outputs and nothing else, so it would leave the other files unedited. */
export function isCalledForEdits(ref: TargetRef, args: string[], { place, workspace }: CheckSite): boolean {
  const project = findProject(lastProjectGraph(place.workspace), ref.project);
  const target = project?.targets[ref.target];
  if (target && !target.cache) return false;
  if ([ref.target, ref.configuration ?? '', ...args].some((word) => WRITING_NAME.test(word))) return true;
  if (!project || !target) return false;
  if (effectOf(new Files(workspace), project, 'lint', ref) === 'writes') return true;
  const purpose = callsIn(`npm run ${JSON.stringify(ref.target)}`)[0]?.category;
  return !target.outputs?.length && (purpose === undefined || purpose === 'format');
}
