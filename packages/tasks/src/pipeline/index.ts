export { discoverChecks } from './discover/checks';
export { execLogged } from './exec';
export { type PipelineOptions, readPipelineOptions } from './options';
export { showStages } from './report/progress';
export { renderBrief, renderFixes, renderResults } from './report/table';
export { type BatchResult, runPipelines } from './run/batch';
export type { Pipeline } from './run/pipeline';
export { proposeTargets } from './targets';
