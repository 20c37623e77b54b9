import type { Offer } from './judge/offers';
import type { Learned } from './rules/book';
import type { Tally } from './causes/tally';
import type { CheckedTree } from './measure/checked-tree';
import type { Experience } from './remedies/experience';
import type { Try } from './ask/prompt';

/** All that a repair knows. It is JSON, so that the repair can wait for a person and go on. */
export interface Progress {
  /** Where the next attempt starts. */
  now: CheckedTree;
  /** The first state that did as well as `now`. */
  best: CheckedTree;
  start: CheckedTree;
  /** The least bad of the honest attempts that were undone. */
  undone?: CheckedTree;
  tries: Try[];
  /** Which agent's turn it is, and how many it has had. */
  agent: number;
  attempt: number;
  fixedBy?: string;
  experience: Experience;
  offers?: Offer[];
  /** Why an agent would not mend something. */
  declines?: string[];
  learned?: Learned;
  tally?: Tally;
}

export function startProgress(start: CheckedTree): Progress {
  return {
    now: start,
    best: start,
    start,
    tries: [],
    agent: 0,
    attempt: 0,
    experience: { asked: {}, helped: [] },
  };
}
