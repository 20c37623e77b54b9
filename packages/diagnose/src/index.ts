export { type Check, covers, identifyChecks } from './command/check';
export { diagnose } from './diagnose';
export type { Category, Diagnosis, Diagnostic, Run, TestCounts } from './diagnosis';
export { digest, type DigestOptions } from './digest/digest';
export { createScrubber, type Scrubber } from './scrub/scrubber';
export { plainText } from './text/plain-text';
