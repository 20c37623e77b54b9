// What the loop is made of: a proposer gives edits as data, and `accept` gives its verdict on them.
import type { ErrorSite, Recheck, RecheckRequest } from '#checks';
import type { Change } from '#core';
import type { Finding } from '#guard';
import type { Honesty } from '../accept/honesty';
import type { Objection } from '../accept/objections';
import type { Branch } from '../branch/branch';
import type { Generators } from '../generated/generators';
import type { LibraryChanges } from '../refactorings/library-changes';
import type { SiteTypes } from '../rules/site-types';
import type { Draft, Editor, KeptEdit, RepairState } from './state';
import type { RepairSettings, RepairStep } from './step';

/** One repair, as its parts see it. */
export interface Repair {
  step: RepairStep;
  settings: RepairSettings;
  state: RepairState;
  honesty: Honesty;
  types: SiteTypes;
  library: LibraryChanges;
  generators: Generators;
  branch?: Branch;
  /** When its first checks began. */
  startedAt: number;
}

export interface Edits {
  changes: Change[];
  /** The program that made them has written the tree itself. */
  isInTree?: boolean;
  /** They were drawn up on an earlier tree, so it is no news if some do not fit. */
  isOld?: boolean;
  /** What else changed in the tree meanwhile, and may be that program's doing too. It is never taken back. */
  suspected?: Change[];
}

export interface Proposal
  extends
    Edits,
    Pick<KeptEdit, 'grade' | 'remark' | 'isCorrection' | 'doubts' | 'stated' | 'rules' | 'carried'> {
  by: string;
  editor: Editor;
  isByPerson?: boolean;
  /** A test tool has written it, over what the tests expected. */
  isOfSnapshots?: boolean;
  /** The files in it that a generator has written. */
  regenerated?: string[];
  /** The errors that it is meant to mend. */
  addressed: ErrorSite[];
  /** Those of its lines that need a reader. */
  drafts?: Draft[];
  /** Default: a screen. */
  depth?: RecheckRequest['depth'];
  /** Holds it to more than mending an error. */
  isHarmful?(after: Recheck): boolean;
  /** Tells its proposer what came of it. */
  hear?(verdict: Verdict): void;
}

/** Gives nothing once it has nothing more for the latest stage. */
export type Proposer = () => Promise<Proposal | undefined>;

export type Verdict =
  | { type: 'kept'; after: Recheck; edit: KeptEdit }
  /** It has no edits. The checks may have run all the same. */
  | { type: 'unchanged'; after?: Recheck }
  | { type: 'refused'; objection: Objection }
  | { type: 'useless' | 'harmful' | 'repeats'; after: Recheck }
  /** The user's saves have made the checks pass without it. */
  | { type: 'overtaken' }
  | { type: 'uncheckable'; reason: string }
  /** Changes that are not ours to take back weaken a check. */
  | { type: 'weakened'; findings: Finding[] };
