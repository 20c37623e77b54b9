/* eslint-disable @typescript-eslint/no-require-imports -- a workspace with no workflow and no option loads no zod */
import { posix } from 'node:path';
import type { CreateNodes } from '@nx/devkit';
import type * as Assign from './assign';
import { isWorkflowFile, PIPELINE_TARGET, WORKFLOW_GLOBS } from './names';
import type * as Options from './options';
import { inferPipelines } from './pipelines';

export const createNodes: CreateNodes<Options.PluginOptions> = [
  `**/{project.json,package.json,${WORKFLOW_GLOBS.join(',')}}`,
  async (files, options, context) => {
    const hasOptions = Object.keys(options ?? {}).length > 0;
    const pipeline = hasOptions
      ? (require('./options') as typeof Options).readOptions(options).pipelineTargetName
      : PIPELINE_TARGET;
    const pipelines = pipeline ? inferPipelines(files, pipeline, context) : [];
    if (!hasOptions && !files.some((file) => isWorkflowFile(posix.basename(file)))) return pipelines;
    const { assignTargets } = require('./assign') as typeof Assign;
    return [...pipelines, ...(await assignTargets(files, options, context.workspaceRoot))];
  },
];
