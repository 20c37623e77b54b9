import type { RunRecord } from '../history/shape';

/** All that the page is given. Each text in it may have come from a tool or a model. */
export interface ReportData {
  workspace: string;
  madeAt: number;
  /** Newest first. */
  runs: RunRecord[];
  /** By run, for the latest ones. */
  diffs: Record<string, string>;
  savings: Record<'cache' | 'replays', { count: number; ms: number; usd: number }>;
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
  }[];
  /** Each with the quantiles of its latest run, and the medians of all on that machine. */
  benchmarks: { name: string; quantiles: number[]; trend: { at: string; ms: number }[] }[];
  comparison?: { rows: string[][]; notes: string[] };
}
