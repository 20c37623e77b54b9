// `#basics`: what inference needs of this package. Every Nx command loads it, and `#core` is the whole engine.
export { listFolder, replaceFile } from './disk';
export { hasCode, messageOf, unlessMissing } from './errors';
export { sha256 } from './hash';
export { describeCommand } from './process/describe';
export { ancestorsOf, isWithin } from './snapshot/names';
export { fileNameOf } from './state-layout';
