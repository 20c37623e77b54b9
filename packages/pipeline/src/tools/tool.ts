import { toWritingForm } from '#diagnose';
import type { Stage } from '../plan/project';
import type { Files } from './files';

export interface Language {
  /** A project with a file of such a name is written in it. */
  sources: RegExp;
  /** Files that list dependencies, and may hold the settings of tools. */
  manifests: RegExp;
  /** Files that pin versions, where Nx does not read them itself. */
  locks?: RegExp;
  dependsOn(files: Files, manifest: string, name: string): boolean;
  /** The absolute folders in which a project's tools may be installed, nearest first. */
  programFolders(workspace: string, folder: string, env: NodeJS.ProcessEnv): string[];
  install(name: string): string;
  env?: Record<string, string>;
}

export interface Tool {
  /** Also the name of its program. */
  name: string;
  /** Default: `name`. */
  package?: string;
  language: Language;
  /** The names of its own configuration files. */
  configs: RegExp;
  /** By file name, what marks its settings in a file that it shares with other tools. */
  sections?: Record<string, RegExp | ((manifest: Record<string, unknown>) => unknown)>;
  /** The names of other files that it looks for, in the project and above it. */
  alsoReads?: RegExp;
  /** The Nx executors that run it. */
  executors?: RegExp;
  /** What counts as being set up, if being a dependency is not enough. */
  needs?: 'a config' | 'a config in the project';
  /** What it prints when it fails for want of anything to check. */
  foundNothing?: RegExp;
  env?: Record<string, string>;
  stages: Partial<Record<Stage, (site: Site) => Usage | { skip: string }>>;
}

/** A project, as one tool finds it. Paths are from the workspace's root. */
export interface Site {
  files: Files;
  folder: string;
  /** The nearest file with the tool's settings. */
  config?: string;
  /** A folder of the project's own for the tool's cache, which git ignores. */
  scratch: string;
}

/** Each list of arguments is one run of the tool. */
export interface Usage {
  cwd: string;
  /** Must change no file of the project. */
  check: string[][];
  fix?: string[];
  /** The same for some files alone, which are given from `cwd`. */
  forFiles?(paths: string[]): Pick<Usage, 'check' | 'fix'>;
  /** All tests, with coverage written to the given folder, and the package that this needs besides. */
  coverage?: { args(folder: string): string[]; needs?: string; env?(folder: string): Record<string, string> };
}

/** One call that checks, and the same call in the tool's writing form. */
export function checkAndFix(program: string, args: string[]): Pick<Usage, 'check' | 'fix'> {
  return { check: [args], fix: toWritingForm(program, args) };
}
