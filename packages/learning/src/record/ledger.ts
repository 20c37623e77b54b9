import { statSync } from 'node:fs';
import { join } from 'node:path';
import { parseJsonLines } from '#disk';
import type { Rule } from '#rules';
import type { Lesson, Why } from '../lesson/lesson';
import { append } from './files';
import { readTail, type Stored } from './log';
import type { OpenFailure, Problem, TextChange } from './observation';
import type { LearningPaths } from './paths';

const VERSION = 1;

/** One or more failures, the pass that ended them, and what happened in between. */
export interface Fix {
  type: 'fix';
  root: string;
  failures: OpenFailure[];
  pass: Pick<Stored, 'id' | 'at' | 'source' | 'session' | 'command' | 'text'>;
  snapshot?: string;
  /** The pass is not the same command, but the failed one typed right. */
  corrected?: boolean;
  /** From a little before the first failure on. */
  events: Pick<Stored, 'at' | 'command' | 'edits' | 'text' | 'id'>[];
}

/** What a workflow's `fix` task did, once that has been kept. */
export interface WorkflowFix {
  type: 'repair';
  id: string;
  at: number;
  problem: Problem;
  changes: TextChange[];
  /** Those that the run has learned from this and its other edits, and that nothing has refuted. */
  rules?: Rule[];
  shown: string[];
}

export interface Tally {
  type: 'shown' | 'helped' | 'harmed' | 'confirmed' | 'contradicted';
  /** The same one twice counts once. */
  id: string;
  at?: number;
  instincts: string[];
}

/** A failure that came back, with what may have been tried against it. */
export interface Relapse {
  type: 'relapse';
  root: string;
  failure: OpenFailure;
  snapshot?: string;
}

/** What a fix was found to teach. Its snapshots expire and its files change, so this is worked out only once. */
export interface Extraction {
  type: 'extraction';
  key: string;
  findings: { lesson?: Lesson; why?: Why }[];
}

/** Code at which a rule has gone wrong. The rule is known by its error's code and its pattern. */
export interface CounterExample {
  type: 'counter-example';
  code?: string;
  before: string;
  not: string[];
}

/** A reader has corrected a draft of this rule. */
export interface Withdrawal extends Pick<Rule, 'code' | 'before' | 'after'> {
  type: 'withdrawal';
}

/** The user has taken back a run's edits. */
export interface Rollback {
  type: 'rollback';
  runId: string;
  at: number;
}

export type LedgerEntry =
  Fix | WorkflowFix | Tally | Relapse | Extraction | CounterExample | Withdrawal | Rollback;

/** All that the database knows comes from this file, so a hook never waits for the database to write. */
export function note(paths: LearningPaths, entry: LedgerEntry): void {
  append(paths, fileOf(paths), [{ version: VERSION, at: Date.now(), ...entry }]);
}

export function ledgerSize(paths: LearningPaths): number {
  return statSync(fileOf(paths), { throwIfNoEntry: false })?.size ?? 0;
}

/** The whole lines from an offset on, and where they end. */
export function readLedger(paths: LearningPaths, from: number): { entries: LedgerEntry[]; end: number } {
  const size = ledgerSize(paths);
  const tail = size > from ? readTail(fileOf(paths), size - from, from) : '';
  const whole = tail.slice(0, tail.lastIndexOf('\n') + 1);
  return {
    entries: parseJsonLines(whole, VERSION, fileOf(paths)),
    end: size - Buffer.byteLength(tail.slice(whole.length)),
  };
}

function fileOf(paths: LearningPaths): string {
  return join(paths.folder, 'ledger.jsonl');
}
