import type { NxJsonConfiguration } from '@nx/devkit';
import type { Files } from '#stages';
import type { Project } from './projects';

/** What one inference knows of the workspace. All kinds of target share it, so that no file is read twice. */
export interface Survey {
  /** The files that Nx found for us. */
  matched: readonly string[];
  files: Files;
  nxJson: NxJsonConfiguration;
  projectAt(root: string): Project | undefined;
}
