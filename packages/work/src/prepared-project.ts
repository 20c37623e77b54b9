import type { PreparedJob } from '#workflow';
import type { ProjectRun } from './stored/origin';

/** A project's run, with its workflow loaded and checked. */
export interface PreparedProject {
  projectRun: ProjectRun;
  prepared: PreparedJob;
}
