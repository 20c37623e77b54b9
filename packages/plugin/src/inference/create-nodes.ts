import type { CreateNodes } from '@nx/devkit';
import { BENCHMARK_GLOBS } from '#config';
import { Files } from '#stages';
import { assignTargets } from './assign';
import { inferBenchmarks } from './benchmarks';
import { WORKFLOW_GLOBS } from './names';
import { readOptions } from './options';
import type { PluginOptions } from './options-schema';
import { inferPipelines } from './pipelines';
import { projectReader } from './projects';

export const createNodes: CreateNodes<PluginOptions> = [
  `**/{project.json,package.json,${[...WORKFLOW_GLOBS, ...BENCHMARK_GLOBS].join(',')}}`,
  async (matched, given, { workspaceRoot, nxJsonConfiguration: nxJson }) => {
    const options = readOptions(given);
    const { pipelineTargetName: pipeline, benchmarkTargetName } = options;
    const files = new Files(workspaceRoot);
    const survey = { matched, files, nxJson, projectAt: projectReader(files) };
    return [
      ...(pipeline ? inferPipelines(survey, pipeline) : []),
      ...inferBenchmarks(survey, benchmarkTargetName),
      ...(await assignTargets(survey, options)),
    ];
  },
];
