export { type Analysis, analyse, ownerOf } from './analyse';
export type { Analyst, Reply } from './model/pass';
export { serve, startObserver, stopObserver } from './serve';
export { describeObserver, observerStatus } from './status';
