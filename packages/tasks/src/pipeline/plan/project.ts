export const STAGES = ['format', 'lint', 'typecheck', 'test'] as const;
export type Stage = (typeof STAGES)[number];

/** An entry of a target's `inputs`. */
export type Input = string | object;

/** As much of an Nx target as the pipeline reads. */
export interface Target {
  executor?: string;
  command?: string;
  options?: Record<string, unknown>;
  configurations?: Record<string, Record<string, unknown>>;
  defaultConfiguration?: string;
  cache?: boolean;
  continuous?: boolean;
  inputs?: readonly Input[];
  outputs?: readonly string[];
  dependsOn?: readonly unknown[];
}

export type NamedInputs = Record<string, readonly Input[]>;

export interface Project {
  name: string;
  /** From the workspace's root; '' at the top. */
  folder: string;
  targets: Record<string, Target>;
  namedInputs?: NamedInputs;
  /** Other projects lie below its folder. */
  holdsOthers: boolean;
}

/** The options that decide what a pipeline runs. */
export interface Choices {
  stages?: readonly Stage[];
  /** The target of a stage, where it does not have the usual name. */
  use?: Partial<Record<Stage, string>>;
}

export interface TargetName {
  target: string;
  configuration?: string;
}

export function describeTarget({ target, configuration }: TargetName): string {
  return configuration ? `${target}:${configuration}` : target;
}
