// All that a repair knows. It is JSON, so that the repair can wait for a person and go on.
import {
  type ChanceRecord,
  type CheckedTree,
  type ErrorSite,
  listErrorsOf,
  startChanceRecord,
} from '#checks';
import type { Change, SnapshotId } from '#core';
import type { Finding } from '#guard';
import type { CounterExample, Problem } from '#learning';
import type { Rewriting, Rule } from '#rules';
import type { Abstentions } from '../rules/abstentions';
import type { Carried, LibraryRecord } from './library';

export const STATE_VERSION = 2;

export type Editor = 'fixer' | 'refactoring' | 'rule' | 'agent';

/**
 * Why an edit may be trusted. A `drafted` one has been read, and an `unread` one has not. One that is `replayed` is of a
 * known fix or a stored rule, and one that is `generated` is of the workspace's own generator or test tool.
 */
export type Grade = 'proved' | 'written' | 'drafted' | 'replayed' | 'generated' | 'unread';

export type ProposerName =
  | 'earlier-run'
  | 'install'
  | 'refactorings'
  | 'generators'
  | 'typescript'
  | 'fixers'
  | 'rules'
  | 'known-fixes'
  | 'drafted-refactorings'
  | 'drafts'
  | 'snapshots'
  | 'tidy';

/** What an edit has to teach, if the run keeps it. */
export interface Lesson {
  problem: Problem;
  changes: Change[];
  /** The instincts that the agent was shown. */
  shown: string[];
}

/** A file that an agent has mended, or the branch has, as rules are learned from it. */
interface Example {
  change: Change;
  sites: ErrorSite[];
  hasOtherFixes: boolean;
}

/** An agent, a fixer, one refactoring or one rule, with the lines that it removed and added: trimmed, and each after its sign. */
export interface Maker {
  by: string;
  grade?: Grade;
  /** The key of its cause, and in a run's record the title. It is absent if no one cause is known. */
  cause?: string;
  /** At how many places. */
  edits?: number;
  rule?: Rewriting & {
    error: string;
    sites: number;
    example: { path: string; line?: number; before: string; after: string };
  };
  lines: { path: string; signed: string[] }[];
}

/** Some lines that a rule or a refactoring in doubt has written, and that nobody has read. */
export interface Draft {
  path: string;
  /** The file as the rules left it, and the lines of that text, counted from 0. */
  entry: Change['after'];
  start: number;
  end: number;
  removed: string[];
  /** The code within those lines that is the rules' own. */
  written: string[];
  /** It has no site, only an import or another further edit. */
  isFurther: boolean;
  rules: Experience['withdrawn'];
  causes: string[];
  message: string;
  /**
   * One that is `unlisted` stands if its rule's `due` ones do. One of a withdrawn rule is `suspect`. One whose correction
   * was not kept is `rejected`, and never stands as it is.
   */
  status: 'due' | 'unlisted' | 'suspect' | 'rejected';
}

export interface KeptEdit {
  by: string;
  editor: Editor;
  grade?: Grade;
  /** With what the formatter, an install or a sync added to them. */
  changes: Change[];
  /** As their maker left them. */
  unfinished?: Change[];
  /** Why they are not formatted. */
  formatFault?: string;
  /** They were made in the user's tree, where a save looks the same. */
  mayHoldSaves: boolean;
  isByPerson?: boolean;
  /** The errors that it was made for, and those that are gone since. One that has mended none is kept on trial. */
  addressed: ErrorSite[];
  mended: ErrorSite[];
  /** It corrects a draft, which no check can see the good of. */
  isCorrection?: boolean;
  /** Only a person can accept it. It stands while the rest is mended, and the repair then fails with an offer. */
  doubts?: Finding[];
  /** The files in doubt that it has put back as they were. */
  restored?: string[];
  lessons: Lesson[];
  examples?: Example[];
  remark?: Remark;
  /** The rules that its agent has stated. */
  stated?: Rewriting[];
  /** The rules or the refactorings that made it. */
  rules?: Maker[];
  carried?: Carried[];
}

/** An agent's edit as it outlives its run. */
export interface StoredEdit {
  changes: Change[];
  /** The errors that it was made for, each with its file in the tree. */
  errors: { id: string; path?: string }[];
  isOnTrial?: boolean;
  isDoubtful?: boolean;
  remark?: Remark;
}

/** The tree after one more edit. The first stage has none. */
export interface Stage {
  checked: CheckedTree;
  edit?: KeptEdit;
  /** The errors that first appeared here, and that nothing had hidden. */
  caused: ErrorSite[];
  unread: Draft[];
  /** How many drafts nobody was shown, and that stand because their sample did. */
  unshown?: number;
}

/** One agent's calls. */
export interface Turn {
  agent: number;
  calls: number;
  /** The calls in a row that have gained nothing. */
  idleCalls: number;
  /** The ids of the errors that it will not mend. */
  declined: string[];
  hasDeclinedDrafts?: boolean;
  /** By cause, the calls about it that have gained nothing. */
  misses: Record<string, number>;
  /** The sets of errors that it has had. */
  seen: string[];
  ended?: 'going-in-circles' | 'agent-unusable';
}

/** Ends the repair, whichever agents are left. */
export type Halt =
  | { type: 'over-budget'; message: string }
  | { type: 'hopeless'; message: string }
  /** Something that is not ours to take back has weakened a check. */
  | { type: 'weakened'; findings: Finding[] };

/** Something that was tried and gained nothing, or that the next call must know of. */
interface Setback {
  by: string;
  outcome: string;
  diff?: string;
  /** Only the next call needs to know of it. */
  isKept?: boolean;
  /** How many stages there were. */
  at: number;
}

/** What came of a proposal or a call. */
export interface Attempt {
  by: string;
  outcome: string;
}

/** What an agent has said beside its edits. */
export interface Remark {
  by: string;
  text: string;
}

/** Edits that were taken back for a person to judge: drafts that nobody has read, or doubtful edits. */
export interface Offer {
  changes: Change[];
  findings: Finding[];
  /** Every check passed with it. */
  passes: boolean;
  /** How many drafts it has, their rules, and the edits that it was made of. */
  drafts?: { count: number; rules: Draft['rules']; edits: KeptEdit[] };
}

export interface Experience {
  /** Those that reproduce all the agents' edits so far. */
  rules: Rule[];
  /** Those of the branch itself. Absent until they are looked for. */
  examples?: Example[];
  /** `isOld` marks one that an earlier run has withdrawn. */
  withdrawn: (Pick<Rule, 'code' | 'before' | 'after'> & { isOld?: boolean })[];
  /** The causes whose sites each need their own fix. No rule is tried on them. */
  differing: string[];
  counterExamples: CounterExample[];
  /** By the fingerprint of a problem, the instincts that the agent was shown. */
  shown: Record<string, string[]>;
  /** Instincts, by what came of their edits. No agent is shown those that the guard has refused. */
  helped: string[];
  harmed: string[];
  refused: string[];
}

export interface RepairState {
  version: typeof STATE_VERSION;
  stages: [Stage, ...Stage[]];
  /** The tree after the first checks. The first stage moves on from it with the user's saves. */
  firstMark: SnapshotId;
  turn: Turn;
  /** The proposers that have nothing for the latest stage. */
  spent: ProposerName[];
  /** The next step needs to know how all the checks do. */
  needsFullRound?: boolean;
  /** Set while a person is asked: the tree that the run left them. */
  waitedAt?: SnapshotId;
  halt?: Halt;
  /** What has changed the tree for the first checks, if anything has. */
  preparedBy?: string;
  hasPassedByChance?: boolean;
  chance: ChanceRecord;
  /** By cause, how many of its errors rules had mended when an agent was last given a sample. */
  sampled: Record<string, number>;
  /** The projects that have had an error, and may therefore be edited. */
  failedProjects: string[];
  /** Those of an earlier run that have not had their turn. Absent until they are read. */
  earlierEdits?: StoredEdit[];
  /** What an earlier run has offered for these errors, and the user has rejected. */
  rejected?: Finding[];
  /** The earlier runs that have made an offer for these errors. */
  offeredBy?: string[];
  setbacks: Setback[];
  attempts: Attempt[];
  remarks: Remark[];
  offers: Offer[];
  declines: string[];
  abstained: Abstentions;
  experience: Experience;
  library: LibraryRecord;
}

export function startState(checked: CheckedTree): RepairState {
  return {
    version: STATE_VERSION,
    stages: [{ checked, caused: [], unread: [] }],
    firstMark: checked.mark,
    turn: startTurn(0),
    spent: [],
    chance: startChanceRecord(listErrorsOf(checked)),
    sampled: {},
    failedProjects: [],
    setbacks: [],
    attempts: [],
    remarks: [],
    offers: [],
    declines: [],
    abstained: {},
    experience: {
      rules: [],
      withdrawn: [],
      differing: [],
      counterExamples: [],
      shown: {},
      helped: [],
      harmed: [],
      refused: [],
    },
    library: { changes: {}, tried: [], undone: [], untyped: [] },
  };
}

export function startTurn(agent: number): Turn {
  return { agent, calls: 0, idleCalls: 0, declined: [], misses: {}, seen: [] };
}
