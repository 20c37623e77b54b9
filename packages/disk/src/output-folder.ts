import { fileNameOf } from './state-layout';

export const OUTPUTS = '.knack/out';

/** The declared output of a cached target, from the workspace's root. */
export function outputFolder(projectFolder: string, target: string): string {
  return `${OUTPUTS}/${projectFolder ? `${projectFolder}/` : ''}${fileNameOf(target)}`;
}
