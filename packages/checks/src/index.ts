export { commandsBehind, commandsOf, manifestAt, shellScriptsIn } from './judge/commands-behind';
export { abridge, withGap } from './judge/judge';
export { locatorFor } from './judge/locator';
export { changedSince } from './nx/changed-files';
export { outlastingRestart } from './nx/daemon';
export { dotenvOf, INHERITED_DOTENV } from './nx/dotenv';
export { isCi, OUTER_NX_ENV, restoreEnvironment, UNCACHED } from './nx/environment';
export { dependenciesOf, findProject, findTarget, ownerOf, projectOf } from './nx/graph';
export { reportTaskResults } from './nx/mailbox';
export { listOutputs } from './nx/outputs';
export { findNx } from './nx/program';
export { describeRef, readRef, type TargetRef, type Task, whyUnknown } from './nx/refs';
export { type NxSite, recoveryFrom, startNx } from './nx/start';
export { withSummarizedLogs } from './nx/summary-style';
export { appliesChanges, mayBeOutOfSync } from './nx/sync';
export type { Lock, Reader } from './packages/adapters/adapter';
export { toData } from './packages/adapters/formats';
export { type Dependency, listDependencies, readLock } from './packages/dependencies';
export {
  catchUp,
  findLagAt,
  haveChangedSince,
  installerFor,
  InstallError,
  refuseStaleLockfile,
} from './packages/install';
export { findInstalled, type InstalledPackage, readDemands, readJsonObject } from './packages/find-installed';
export { type Installation, installationAt, isLockfile, npmAt } from './packages/installation';
export { listMembers, readerOf, SETTINGS_FILES } from './packages/members';
export { isManifest } from './packages/manifests';
export { probePackages } from './packages/probe';
export { findChangedSafeguard } from './packages/safeguards';
export { listSkippedScripts } from './packages/skipped-scripts';
export { installDeclared, installEdits, noteInstalls, notingInstalls } from './prepare/install-after-edits';
export { runPrepared } from './prepare/prepared-round';
export type { RunSite } from './prepare/site';
export { claimSynced, syncTree } from './prepare/sync-after-edits';
export {
  type CheckResult,
  describeResults,
  hasFailed,
  hasPassed,
  isBlocked,
  isCertain,
  isStatic,
  listUnpassed,
  updateResults,
} from './judge/result';
export type { Check, CheckPlan } from './round/check';
export { type ChanceRecord, isDoubted, startChanceRecord } from './round/flaky';
export { Round } from './round/round';
export { FORMAT_CHECK } from './run/affected';
export { planAffected, whyUnrunnable } from './run/affected-plan';
export { judgeCommand } from './run/command';
export { readRefs, runNamedTargets } from './run/named-targets';
export type { CheckSite } from './run/site';
export { assignChecks, runTargets } from './run/targets';
export { takePutBack } from './ignored/doubts';
export { checkWithoutIgnoredEdits } from './ignored/set-aside';
export { listIgnoredEdits, watchIgnoredFiles } from './ignored/watch-agent';
export { isOfPackages } from './ignored/watched-files';
export { type Host, maxBytesOf, optionsForHost } from './host';
export { execLogged } from './exec';
export { checkingOptions, runCheck } from './logged';
export { defaultBaseOf, findBase, refuseBase } from './branch/base';
export {
  changedFrom,
  diffFromBase,
  diffTexts,
  readAllAtBase,
  readAtBase,
  subjectsOf,
} from './branch/changes';
export { describeOld, gistOf, headlineOf, listErrors, placeOf } from './errors/describe';
export { distinctErrors, type ErrorSite, identifyError, subtractErrors } from './errors/sites';
export { importedBy } from './judge/script-imports';
export {
  type CheckedTree,
  findFailuresWith,
  hashErrors,
  isGreen,
  isOfLayout,
  type KnownResult,
  listErrorsOf,
  listFailures,
} from './recheck/checked-tree';
export { pickCaused } from './recheck/compare';
export { compareWith, type Recheck, recheck, type RecheckRequest } from './recheck/recheck';
export { checkAll, checkFirst, ruleOutChance } from './recheck/run-checks';
export { findEslintCalls } from './recheck/suppressions';
export { type Declared, readDeclaration } from './packages/declared';
