import type { TaskTree } from '#core';
import type { NxSite } from '../nx/start';
import type { Installer } from '../packages/install';

/** A run that checks its own edits. What an install or a sync writes joins those edits. */
export interface RunSite extends NxSite, Installer {
  tree: TaskTree;
  /** False for the joint checks of many projects, which have no `tree`. */
  ownsEdits?: boolean;
  readOnly?: boolean;
}
