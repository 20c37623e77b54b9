export { isLikeSupport, isSnapshot, isTestFile, stemOf } from './edit/files';
export { isMarkedGenerated, readHeader } from './edit/generated';
export {
  type FileEdit,
  type Finding,
  FINDING_KINDS,
  type FindingKind,
  isFindingKind,
  type Scene,
} from './finding';
export { describeFinding, groupAlike, renderAlike } from './findings/render';
export { judgeEdits, judgeEditsNow } from './judge';
export { lostTests } from './tests/counts';
