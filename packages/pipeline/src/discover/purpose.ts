// Which stage a target belongs to.
import { callsIn } from '#diagnose';
import { commandsOf, effectOf } from '../plan/effect';
import { type Project, type Stage, STAGES } from '../plan/project';
import { runsTool } from '../plan/runners';
import { tools } from '../tools';
import type { Files } from '../tools/files';

/** In `test:eslint` the second word decides, so `test` comes last. */
const WORDS: [Stage, RegExp][] = [
  ['format', /^(format|fmt|prettier|oxfmt)$/],
  ['lint', /^(\w*lint|knip|sherif|spellcheck|cspell)$/],
  ['typecheck', /^(typecheck|types?|tsc)$/],
  ['build', /^(build|compile)$/],
  ['test', /^(tests?|unit|specs?)$/],
];
const UNSPECIFIC = /^(check|validate|verify)$/;
const END_TO_END = /(^|[:._-])(e2e|cypress|playwright|component-test)([:._-]|$)/;
const NO_CHECK =
  /(^|[:._-])(deploy|release|publish|upload|push|docker|generate|serve|dev|watch|fix|write)([:._-]|$)/;

type Purpose = { stage: Stage } | { leftOut: string };

/** `holders` are the projects that have the target. */
export function purposeOf(target: string, holders: Project[], files: Files): Purpose {
  if (END_TO_END.test(target)) return { leftOut: 'end-to-end tests need a browser or a server' };
  const words = target.toLowerCase().split(/[^a-z\d]+/);
  const named = WORDS.find(([, word]) => words.some((one) => word.test(one)))?.[0];
  const stage =
    named ??
    holders.map((project) => stageRunBy(project, target, files)).find(Boolean) ??
    (words.some((one) => UNSPECIFIC.test(one)) ? 'lint' : undefined);
  if (!stage || NO_CHECK.test(target)) return { leftOut: 'it does not look like a check' };
  if (holders.every((project) => effectOf(files, project, stage, { target }) === 'writes'))
    return { leftOut: 'it edits files' };
  return { stage };
}

function stageRunBy(project: Project, target: string, files: Files): Stage | undefined {
  const categories = commandsOf(files, project, { target }).flatMap((command) =>
    callsIn(command).map(({ category }) => category),
  );
  return STAGES.find(
    (stage) =>
      categories.includes(stage) ||
      tools.some((tool) => tool.stages[stage] && runsTool(files, project, target, { stage, tool })),
  );
}
