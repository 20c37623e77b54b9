import { posix } from 'node:path';
import type { CreateNodes } from '@nx/devkit';
import type * as Assign from './assign';
import { isWorkflowFile, WORKFLOW_GLOBS } from './names';
import type { PluginOptions } from './options';

export const createNodes: CreateNodes<PluginOptions> = [
  `**/{project.json,package.json,${WORKFLOW_GLOBS.join(',')}}`,
  (files, options, { workspaceRoot }) => {
    // Reading workflows needs zod and yaml, which a workspace that has none should not wait for.
    if (
      Object.keys(options ?? {}).length === 0 &&
      !files.some((file) => isWorkflowFile(posix.basename(file)))
    )
      return [];
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    const { assignTargets } = require('./assign') as typeof Assign;
    return assignTargets(files, options, workspaceRoot);
  },
];
