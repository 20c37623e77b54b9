// What a repair needs from whoever runs it. It knows nothing of workflow files.
import type { NamedAgent } from '#agents';
import type { CheckResult, CheckSite, ErrorSite, Round } from '#checks';
import type { Config } from '#config';
import type {
  Change,
  CommandResult,
  EngineCommandOptions,
  EngineContext,
  Pattern,
  SideCopy,
  TaskContext,
  TaskTree,
} from '#core';
import type { WorkspacePaths } from '#disk';
import type { ChangedFile } from '#refactor';
import type { Allow } from '../accept/allow';
import type { Evidence, PackageNote } from './library';

export interface RepairSettings {
  /** From cheap to strong. */
  agents: readonly NamedAgent[];
  /** The user has named the agents, even if that is none. */
  hasChosenAgents: boolean;
  /** The calls to each agent, and how many in a row may gain nothing. Either may be `Infinity`. */
  attempts: number;
  patience: number;
  keepProgress?: boolean;
  /** It checks the projects that a branch affects. */
  isOfBranch?: boolean;
  fixers?: false | string[];
  allow?: Allow[];
}

/** The packages that have been bumped, as a repair needs them. */
export interface UpgradeInHand {
  /** What the agent is told of the bumps, and of what they ask of the workspace. */
  describe(errors: readonly ErrorSite[]): string;
  /** The lines of a package's changelog and guides that have one of some names. */
  listNotesOn(module: string, names: readonly string[]): PackageNote[];
  /** For errors that no known change explains, by the names that they seem to be about. */
  findEvidence(errors: readonly ErrorSite[]): Promise<Evidence>;
  /** The old and the new declarations of those packages. */
  readDeclarations(errors: readonly ErrorSite[]): Promise<ChangedFile[]>;
  /** How some edits bring an old version back, if they do. */
  findPinning(edits: readonly Change[]): string | undefined;
  /** The bumps that may have caused some errors, each as "zod 3.25.0 to 4.1.0". */
  blame(errors: readonly ErrorSite[]): string[];
}

export interface Question {
  prompt: string;
  /** Absolute, for an agent that cannot look for itself. */
  files: string[];
  /** Set when a person has answered. */
  done?: EngineContext['resumption'];
}

export type GuardedStep = Pick<
  RepairStep,
  'context' | 'workspace' | 'place' | 'config' | 'job' | 'tree' | 'sources'
>;

export interface RepairStep {
  context: TaskContext;
  /** The workspace's root where the repair works, which is the copy's under isolation. */
  workspace: string;
  place: WorkspacePaths;
  config: Config;
  job: { project?: string; folder: string; targets?: string[]; instincts?: boolean; base?: string };
  tree: TaskTree;
  site: CheckSite;
  /** What may be changed, and the files that define the workflow, as paths of the tree. */
  writes: Pattern[];
  sources: string[];
  resumption: EngineContext['resumption'];
  upgrade?: UpgradeInHand;
  /** The checks to make pass. */
  round: Round;
  /** The workflow's checks that are not the repair's. */
  runOtherChecks(): Promise<CheckResult[]>;
  runFixer(script: string, options: EngineCommandOptions): Promise<CommandResult>;
  ask(agent: NamedAgent, question: Question): Promise<string>;
  /** The same step in a copy of the tree. */
  moveInto(copy: SideCopy): RepairStep;
  /** What the user has more to tell the agent. */
  renderPrompt(): string | undefined;
  listArtifacts(): string[];
}
