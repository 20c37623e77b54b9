import { InputError, suggest } from '#config';
import { CONFIG_FILE } from '#disk';
import type { Files } from '../tools/files';
import { detectTools, toolsFor, type ToolUse } from './detect';
import { effectOf } from './effect';
import { type Choices, describeTarget, type Project, type Stage, STAGES, type TargetName } from './project';
import { findRunner } from './runners';

export type StagePlan = { stage: Stage } & (
  | { by: 'targets'; names: TargetName[]; mayWrite: boolean }
  /** `changedOnly` holds the tools to the files that differ from the base. `builds` must pass first. */
  | { by: 'tools'; uses: ToolUse[]; changedOnly?: boolean; builds?: string[] }
  | { by: 'nothing'; reason: string }
);

export type FixPlan = { stage: Stage; target?: TargetName; uses: ToolUse[]; changedOnly?: boolean };

/** Linters' fixes often need formatting, and never the reverse. */
export const FIX_ORDER = ['lint', 'format'] as const;

/** How each stage of a project's pipeline is checked. Throws an `InputError` if a choice cannot be followed. */
export function planStages(files: Files, project: Project, choices: Choices): StagePlan[] {
  const { stages, use, recorded } = choices;
  const builds = stages?.includes('build') || use?.build !== undefined || recorded?.build !== undefined;
  return STAGES.filter((stage) => stage !== 'build' || builds).map((stage) => {
    if (!stages || stages.includes(stage)) return planStage(files, project, stage, choices);
    return { stage, by: 'nothing', reason: 'not among the chosen stages' };
  });
}

function planStage(files: Files, project: Project, stage: Stage, choices: Choices): StagePlan {
  const recorded = recordedFor(stage, choices);
  const changedOnly = recorded === 'changed';
  const listed =
    recorded === undefined || changedOnly ? undefined : recorded.map((name) => asConfigured(project, name));
  const own = changedOnly
    ? []
    : ownTargets(files, project, stage, listed ?? checkNames(project, stage, choices));
  if (listed && own.length === 0)
    return { stage, by: 'nothing', reason: `${CONFIG_FILE} lists no ${stage} target of this project` };

  const usable = own.filter(({ effect }) => effect !== 'writes');
  if (usable.length > 0) return planTargets(stage, listed ? usable : usable.slice(0, 1));

  const runners = changedOnly
    ? []
    : toolsFor(files, project, stage).flatMap((tool) => findRunner(files, project, stage, tool) ?? []);
  const names = [...new Set(runners)].map((target) => ({ target }));
  if (names.length > 0) return planTargets(stage, ownTargets(files, project, stage, names));

  const uses = detectTools(files, project, stage, { changedOnly });
  if (!Array.isArray(uses)) {
    const lack = own[0] ? `the target ${describeTarget(own[0].name)} writes` : `no ${stage} target`;
    return { stage, by: 'nothing', reason: stage === 'build' ? lack : `${lack}, and ${uses.reason}` };
  }
  return { stage, by: 'tools', uses, changedOnly };
}

/** As in Nx, a target that lacks the configuration runs without it. */
function asConfigured({ targets }: Project, { target, configuration = '' }: TargetName): TargetName {
  return targets[target]?.configurations?.[configuration] ? { target, configuration } : { target };
}

function planTargets(stage: Stage, own: ReturnType<typeof ownTargets>): StagePlan {
  const mayWrite = own.some(({ effect }) => effect === 'unknown');
  return { stage, by: 'targets', names: own.map(({ name }) => name), mayWrite };
}

/** A project's own choice wins over the workspace's. */
function recordedFor(stage: Stage, { use, recorded }: Choices) {
  return use?.[stage] === undefined ? recorded?.[stage] : undefined;
}

/** What applies a project's fixes: its own target that writes, or else its tools. */
export function planFixes(files: Files, project: Project, choices: Choices): FixPlan[] {
  return FIX_ORDER.filter((stage) => choices.stages?.includes(stage) ?? true).map((stage): FixPlan => {
    const recorded = recordedFor(stage, choices);
    if (recorded === 'changed') {
      const uses = detectTools(files, project, stage, { changedOnly: true });
      return { stage, uses: Array.isArray(uses) ? uses : [], changedOnly: true };
    }
    const listed = recorded?.find(({ target }) => Object.hasOwn(project.targets, target))?.target;
    if (recorded && !listed) return { stage, uses: [] };

    const base = choices.use?.[stage] ?? listed?.replace(/[:-]check$/, '') ?? stage;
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
    if (stage === 'build') return [usual];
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
