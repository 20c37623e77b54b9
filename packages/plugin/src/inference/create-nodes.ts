/* eslint-disable @typescript-eslint/no-require-imports -- a workspace with no workflow and no option loads no zod */
import { posix } from 'node:path';
import type { CreateNodes } from '@nx/devkit';
import { BENCHMARK_GLOBS } from '#store';
import type * as Assign from './assign';
import { inferBenchmarks } from './benchmarks';
import { BENCHMARK_TARGET, isWorkflowFile, PIPELINE_TARGET, WORKFLOW_GLOBS } from './names';
import type * as Options from './options';
import { inferPipelines } from './pipelines';

export const createNodes: CreateNodes<Options.PluginOptions> = [
  `**/{project.json,package.json,${[...WORKFLOW_GLOBS, ...BENCHMARK_GLOBS].join(',')}}`,
  async (files, options, context) => {
    const hasOptions = Object.keys(options ?? {}).length > 0;
    const { pipelineTargetName: pipeline = PIPELINE_TARGET, benchmarkTargetName = BENCHMARK_TARGET } =
      hasOptions ? (require('./options') as typeof Options).readOptions(options) : {};
    const plain = [
      ...(pipeline ? inferPipelines(files, pipeline, context) : []),
      ...inferBenchmarks(files, benchmarkTargetName, context),
    ];
    if (!hasOptions && !files.some((file) => isWorkflowFile(posix.basename(file)))) return plain;
    const { assignTargets } = require('./assign') as typeof Assign;
    return [...plain, ...(await assignTargets(files, options, context.workspaceRoot))];
  },
];
