export { type ApiChange, type Declared, isRefactoring, type Refactoring } from './model/change';
export { listWords } from './code/words';
export { compareApis } from './compare-apis';
export { describeDoubt } from './changes/describe';
export { Explainer, listQuotedNames } from './explain';
export { type Grade, type Plan, planEdits, type PlannedFile } from './plan/plan';
export type { ChangedFile, Workspace } from './model/workspace';
export { listUpdatedCallers } from './updated-callers';
