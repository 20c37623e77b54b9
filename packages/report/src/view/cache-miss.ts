import { nameSome } from '#terminal';
import type { CacheMiss } from '#work';

export function describeMiss(miss: CacheMiss): string {
  switch (miss.type) {
    case 'first':
      return 'this machine has no earlier result of it to compare with';
    case 'skipped':
      return 'the cache was skipped';
    case 'refused':
      return `a cached result was refused since run ${miss.runId}`;
    case 'changed':
      return `${nameSome(miss.what)} changed since run ${miss.runId}`;
    case 'unchanged':
      return `no file, input or variable has changed since run ${miss.runId}, so that result was not stored or has been cleared, or Nx hashes something more`;
  }
}
