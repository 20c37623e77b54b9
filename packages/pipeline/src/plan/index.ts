// `#stages`: what inference and the Nx hooks need. Every Nx command loads it, so nothing here may load zod or `#core`.
export { withBuilds } from './builds';
export { Files } from '../tools/files';
export { type Key, keyFor, whyNotCovered, type KeyedWorkspace } from './key';
export { planFixes, planStages, type StagePlan } from './plan';
export { type Choices, type NamedInputs, type Project, type Stage, STAGES, type Target } from './project';
export { cacheBusterOfPipeline } from './cache-buster';
