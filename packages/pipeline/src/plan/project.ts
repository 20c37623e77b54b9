import type { Input, Target } from '#disk';

export const STAGES = ['format', 'lint', 'typecheck', 'test', 'build'] as const;
export type Stage = (typeof STAGES)[number];

export type { Input, Target };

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
  /** The checks in the workspace's configuration, as far as they are meant for this project. */
  recorded?: Partial<Record<Stage, readonly TargetName[] | 'changed'>>;
}

export interface TargetName {
  target: string;
  configuration?: string;
}

export function describeTarget({ target, configuration }: TargetName): string {
  return configuration ? `${target}:${configuration}` : target;
}
