/** Where an agent works. */
export interface Surroundings {
  /** The root of the workspace, which may be a copy. */
  workspace: string;
  /** The root of the user's workspace, if it is. */
  origin?: string;
}
