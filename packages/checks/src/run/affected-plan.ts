// The Nx commands that check a branch.
import type { RecordedChecks } from '#config';
import { type Graph } from '../nx/graph';
import { whyUnknown } from '../nx/refs';

const USUAL = ['lint', 'typecheck', 'test', 'build'] as const;

/** Targets that one Nx command can run. */
interface TargetGroup {
  targets: string[];
  configuration?: string;
  /** As in `--projects`. */
  projects?: string[];
}

export interface AffectedPlan {
  groups: TargetGroup[];
  /** The targets that someone has named, and that some project must therefore have. */
  named: string[];
  /** Whether `nx format:check` is among the checks. */
  checksFormat: boolean;
}

/** The given targets, or else the workspace's checks: those that are recorded, and the usual target of any other stage. */
export function planAffected(
  given: readonly string[] | true,
  recorded: RecordedChecks | undefined,
): AffectedPlan {
  if (given !== true) return { groups: [{ targets: [...given] }], named: [...given], checksFormat: false };
  if (!recorded) return { groups: [{ targets: [...USUAL] }], named: [], checksFormat: false };

  const format = recorded.format === 'changed' ? [] : (recorded.format ?? []);
  const stages = USUAL.flatMap((stage) => recorded[stage] ?? (stage === 'build' ? [] : [stage]));
  const groups = new Map<string, TargetGroup>();
  for (const entry of [...format, ...stages]) {
    const { target, configuration, projects } =
      typeof entry === 'string' ? { target: entry, configuration: undefined, projects: undefined } : entry;
    const key = JSON.stringify([configuration, projects]);
    const group = groups.get(key) ?? { targets: [], configuration, projects };
    if (!group.targets.includes(target)) group.targets.push(target);
    groups.set(key, group);
  }
  const listed = [...format, ...USUAL.flatMap((stage) => recorded[stage] ?? [])];
  const named = listed.map((entry) => (typeof entry === 'string' ? entry : entry.target));
  return { groups: [...groups.values()], named, checksFormat: recorded.format === 'changed' };
}

/** With no base, the command is for all projects. */
export function wordsOfGroup(
  { targets, configuration, projects }: TargetGroup,
  base: string | undefined,
): string[] {
  return [
    ...(base === undefined ? ['run-many'] : ['affected', `--base=${base}`]),
    `--targets=${targets.join(',')}`,
    ...(configuration ? [`--configuration=${configuration}`] : []),
    ...(projects ? [`--exclude=${allBut(projects).join(',')}`] : []),
  ];
}

/** `nx affected` has no `--projects`, only its opposite. */
function allBut(patterns: string[]): string[] {
  const turned = patterns.map((pattern) => (pattern.startsWith('!') ? pattern.slice(1) : `!${pattern}`));
  return patterns[0]?.startsWith('!') ? turned : ['*', ...turned];
}

/** Nx runs nothing for a target that no project has, and says that all is well. */
export function whyUnrunnable(plan: AffectedPlan, graph: Graph): string | undefined {
  const whyNot = (target: string) => whyUnknown({ target }, graph);
  const unknown = plan.named.map(whyNot).find(Boolean);
  const targets = plan.groups.flatMap((group) => group.targets);
  if (unknown || plan.checksFormat || !targets.every(whyNot)) return unknown;
  return `no project has any of the targets ${targets.join(', ')}. Name the checks with --targets, or run: nx g nx-knack:init`;
}
