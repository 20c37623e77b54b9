import { join } from 'node:path';
import { readIfThere } from '#disk';
import type { Rule } from '#rules';
import type { Sighting } from '../instincts/compose';
import type { Extraction, Fix, WorkflowFix } from '../record/ledger';
import type { Problem, TextChange } from '../record/observation';
import type { LearningPaths } from '../record/paths';
import { findingsOf } from './fix';
import { type Lesson, lessonOf, type Why } from './lesson';

/** A problem that was solved, whether a session's events showed that or a workflow reported it. */
export interface Solved {
  /** The same for the same fix, however often it is read. */
  key: string;
  sighting: Sighting;
  /** The first problem, and the ids of the events that showed a problem. */
  problem?: Problem;
  failed: string[];
  /** The instincts that were shown for it. */
  shown: string[];
  /** Reads the trees around it, which are kept for a short while only. */
  extract(): Extraction['findings'];
}

export function toSolved(paths: LearningPaths, entry: Fix | WorkflowFix): Solved {
  return entry.type === 'fix' ? solvedInSession(paths, entry) : solvedByWorkflow(paths, entry);
}

/** The lesson of some edits alone. */
export function lessonOfEdits(
  { root }: LearningPaths,
  problem: Problem,
  changes: TextChange[],
  rules?: Rule[],
): Lesson | Why {
  const textOf = (path: string) => readIfThere(join(root, path));
  return lessonOf(problem, { changes, commands: [], textOf, rules });
}

function solvedInSession(paths: LearningPaths, fix: Fix): Solved {
  const { pass, failures } = fix;
  const [first] = failures;
  return {
    key: `${pass.session}:${pass.id}:${first?.id}`,
    sighting: pass,
    problem: first?.problem,
    failed: failures.map(({ id }) => id),
    shown: failures.flatMap(({ shown }) => shown),
    extract: () => findingsOf(paths, fix).map(({ lesson, why }) => ({ lesson, why })),
  };
}

function solvedByWorkflow(
  paths: LearningPaths,
  { id, at, problem, changes, rules, shown }: WorkflowFix,
): Solved {
  return {
    key: `:${id}:${problem.fingerprint}`,
    sighting: { id, at, source: 'workflow' },
    problem,
    failed: [`${id}:failed`],
    shown,
    extract() {
      const result = lessonOfEdits(paths, problem, changes, rules);
      return [typeof result === 'object' ? { lesson: result } : { why: result }];
    },
  };
}
