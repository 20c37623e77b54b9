export { createScrubber, type Scrubber } from './scrub/scrubber';
export { plainText } from './text/plain-text';
