export { readCacheState, readCacheBusters, updateCacheState } from './cache-state';
export { describeCommand } from './command-line';
export { hasCode, messageOf, Refusal, Suspension, unlessMissing, UsageError } from './errors';
export {
  checkVersion,
  listFolder,
  makePrivateFolder,
  replaceFile,
  syncFolder,
  withFile,
  writeAll,
} from './files';
export { newHasher, randomHex, sha256 } from './hash';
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
} from './paths';
export { fileNameOf, runFolder, taskArtifactFolder, taskLogFile, treeFolder } from './state-layout';
export { CONFIG_FILE, locate, makeIgnoredFolder, type WorkspacePaths } from './locate';
export { type GraphProject, type Input, lastProjectGraph, type Target } from './project-graph';
