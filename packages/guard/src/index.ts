export { isTestFile, stemOf } from './edit/files';
export {
  type FailingSite,
  type FileEdit,
  type Finding,
  FINDING_KINDS,
  type FindingKind,
  type Scene,
} from './finding';
export { describeFinding, judgeEdits, judgeEditsNow } from './judge';
export { lostTests } from './tests/counts';
