export {
  bustCache,
  type CacheState,
  readCacheBusters,
  readCacheState,
  updateCacheState,
} from './cache-state';
export { describeCommand } from './command-line';
export { isDotenvName } from './dotenv-files';
export { listDotenvValues } from './dotenv-values';
export { codeOf, hasCode, messageOf, Refusal, Suspension, unlessMissing, UsageError } from './errors';
export {
  isFile,
  isFolder,
  listFolder,
  makePrivateFolder,
  readIfFile,
  readIfThere,
  replaceFile,
  syncFolder,
  withFile,
  writeAll,
} from './files';
export { newHasher, randomHex, sha256 } from './hash';
export { hashNamedFiles } from './named-files';
export { outputFolder, OUTPUTS } from './output-folder';
export {
  ancestorsOf,
  childOf,
  decodeName,
  gitFolderOf,
  isWithin,
  onDisk,
  parentOf,
  readNames,
  treePath,
} from './paths';
export {
  fileNameOf,
  runFolder,
  taskArtifactFolder,
  taskLogFile,
  treeFolder,
  treeLockFolder,
} from './state-layout';
export { CONFIG_FILE, locate, makeIgnoredFolder, type WorkspacePaths } from './locate';
export { type GraphProject, type Input, lastProjectGraph, type Target } from './project-graph';
export { appendJsonLines, parseJsonLines, readJsonLines, tryParseJson } from './json-lines';
export { askGit, git, GIT_LOCATION_VARIABLES, listGitFiles, listPaths, spawnGit } from './git';
export { checkVersion, describeOtherVersion } from './versions';
export { reachableFrom } from './reachable';
export { runSync, wrapSyncRuns } from './run-sync';
export { groupBy } from './group-by';
export { decodeText, isText, readFileText } from './text';
export {
  canWriteBack,
  editBehindBom,
  lineEndingOf,
  measureBom,
  normaliseText,
  readSaved,
  withLineEnding,
  withoutBom,
} from './saved-text';
export { commandLinesOf, optionsOf } from './targets';
