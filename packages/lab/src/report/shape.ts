import type { Cost, RunRecord } from '../history/shape';

/** All that the page is given. Each text in it may have come from a tool or a model. */
export interface ReportData {
  workspace: string;
  madeAt: number;
  /** Newest first. */
  runs: RunRecord[];
  /** By run, for those that have anything to review. */
  reviews: Record<string, Review>;
  savings: Record<'cache' | 'replays', { count: number; ms: number; cost: Cost }>;
  instincts: {
    id: string;
    trigger: string;
    action: string;
    evidence: string[];
    confidence: number;
    scope: string;
    status: string;
    shown: number;
    helped: number;
    harmed: number;
    /** What its rules have mended in the runs whose edits were kept. It is absent if it has no rule. */
    mended?: { sites: number; runs: number };
  }[];
  /** Each with the quantiles of its latest run, and the medians of all on that machine. */
  benchmarks: { name: string; quantiles: number[]; trend: { at: string; ms: number }[] }[];
  comparison?: { rows: string[][]; notes: string[] };
}

export interface Review {
  /** One for each of the run's parts. */
  parts: PartReview[];
  /** Each names a command. */
  nextSteps: string[];
  /** The codes and the files by which a filter finds the run. */
  words: string[];
  /** Its patch, or why that is not here. */
  patch: Patch | string;
}

export interface PartReview {
  needs: { type: string; title: string; text?: string; items?: string[]; advice?: string[] }[];
  causes: Record<'title' | 'where' | 'since' | 'result' | 'edits', string>[];
  facts: string[];
  attempts: { by: string; outcome: string }[];
  /** Every error that is left, each with its place. */
  left: string[];
}

export interface Patch {
  /** A hunk names them by their index, and by -1 where none is known. The lower its rank, the closer the reading it needs. */
  makers: PatchMaker[];
  files: {
    path: string;
    heading: string[];
    hunks: { header: string; lines: string[]; makers: (number | null)[] }[];
  }[];
}

export interface PatchMaker {
  by: string;
  grade?: string;
  cause?: string;
  rule?: string;
  rank: number;
}
