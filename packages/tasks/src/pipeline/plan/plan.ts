import { InputError, suggest } from '#store';
import { detectTools, type ToolUse } from './detect';
import { effectOf } from './effect';
import type { Files } from './files';
import { type Choices, describeTarget, type Project, type Stage, STAGES, type TargetName } from './project';

export type StagePlan = { stage: Stage } & (
  | { by: 'target'; name: TargetName; mayWrite: boolean }
  | { by: 'tools'; uses: ToolUse[] }
  | { by: 'nothing'; reason: string }
);

export type FixPlan = { stage: Stage; target?: TargetName; uses: ToolUse[] };

/** Linters' fixes often need formatting, and never the reverse. */
export const FIX_ORDER = ['lint', 'format'] as const;

/** How each stage of a project's pipeline is checked. Throws an `InputError` if a choice cannot be followed. */
export function planStages(files: Files, project: Project, choices: Choices): StagePlan[] {
  return STAGES.map((stage): StagePlan => {
    if (choices.stages && !choices.stages.includes(stage))
      return { stage, by: 'nothing', reason: 'not among the chosen stages' };
    const own = ownTargets(files, project, stage, checkNames(project, stage, choices));
    const usable = own.find(({ effect }) => effect !== 'writes');
    if (usable) return { stage, by: 'target', name: usable.name, mayWrite: usable.effect === 'unknown' };

    const uses = detectTools(files, project, stage);
    if (Array.isArray(uses)) return { stage, by: 'tools', uses };
    const lack = own[0] ? `the target ${describeTarget(own[0].name)} writes` : `no ${stage} target`;
    return { stage, by: 'nothing', reason: `${lack}, and ${uses.reason}` };
  });
}

/** What applies a project's fixes: its own target that writes, or else its tools. */
export function planFixes(files: Files, project: Project, choices: Choices): FixPlan[] {
  return FIX_ORDER.filter((stage) => choices.stages?.includes(stage) ?? true).map((stage) => {
    const base = choices.use?.[stage] ?? stage;
    const named = ['fix', 'write'].flatMap((word) => variantsOf(base, word));
    const [declared] = ownTargets(files, project, stage, named);
    const [plain] = ownTargets(files, project, stage, [{ target: base }]);
    const writer = declared ?? (plain?.effect === 'writes' ? plain : undefined);
    if (writer) return { stage, target: writer.name, uses: [] };
    const uses = detectTools(files, project, stage);
    const target = plain?.effect === 'unknown' ? plain.name : undefined;
    return { stage, target, uses: Array.isArray(uses) ? uses.filter(({ fix }) => fix) : [] };
  });
}

function checkNames(project: Project, stage: Stage, { use }: Choices): TargetName[] {
  const chosen = use?.[stage];
  if (chosen === undefined) {
    const usual = { target: stage };
    if (stage === 'format') return [...variantsOf(stage, 'check'), usual];
    if (stage === 'lint') return [usual, ...variantsOf(stage, 'check')];
    return [usual, { target: stage === 'test' ? 'test-fast' : 'type-check' }];
  }
  if (Object.hasOwn(project.targets, chosen)) return [{ target: chosen }];
  throw new InputError(
    `"use.${stage}" names the target "${chosen}", which ${project.name} does not have.${suggest(chosen, Object.keys(project.targets))}`,
  );
}

function variantsOf(target: string, word: string): TargetName[] {
  return [{ target: `${target}:${word}` }, { target: `${target}-${word}` }, { target, configuration: word }];
}

function ownTargets(files: Files, project: Project, stage: Stage, names: TargetName[]) {
  return names
    .filter(({ target, configuration }) => {
      const found = project.targets[target];
      return found && !found.continuous && (!configuration || found.configurations?.[configuration]);
    })
    .map((name) => ({ name, effect: effectOf(files, project, stage, name) }))
    .filter(({ effect }) => effect !== 'nothing');
}
