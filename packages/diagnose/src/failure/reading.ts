import { categoryOf } from '../command/programs';
import { type Step, stepsOf } from '../command/steps';
import type { Category, Run } from '../diagnosis';
import { countLines, linesOf } from '../output/lines';
import { NxTasks, type PrefixedLines } from '../output/nx-tasks';
import { readOutput } from '../parsers/read';
import { plainText } from '../text/plain-text';
import type { Facts } from '../verdict/verdict';

/** What one pass over a run's output has found. */
export interface Reading extends Facts {
  run: Run;
  tasks: NxTasks;
  /** What the command line is for, and what the last script that the output announced is for. */
  purpose?: Category;
  announced?: Category;
  /** 1 for each line that no rule took. */
  unread: Uint8Array;
}

/** `most` is the number of errors to keep at least. */
export function readRun(run: Run, most: number): Reading {
  const { exitCode, output } = run;
  const prefixed: PrefixedLines[] = [];
  const lines = readLines(run, prefixed);
  const isFromNx = output.includes('nx run ') || output.includes('Failed tasks:');
  const tasks = new NxTasks(isFromNx ? lines : [], prefixed);
  const steps = stepsOf(plainText(run.command));
  const purpose = purposeOf(steps);
  const projectAt = tasks.isEmpty ? undefined : (index: number) => tasks.projectAt(index);
  const { evidence, category: announced, unread } = readOutput(lines, purpose, projectAt, most);
  const printed = countLines(output);
  return { run, steps, exitCode, lines, printed, evidence, tasks, purpose, announced, unread };
}

/** The lines that a run's diagnosis is made from. */
export function readLines({ command, output }: Run, prefixed?: PrefixedLines[]): string[] {
  const programs = stepsOf(plainText(command)).map(({ program }) => program);
  return linesOf(output, programs, prefixed);
}

/** In a chain the last program that has a purpose is usually the point of it. */
function purposeOf(steps: Step[]): Category | undefined {
  const work = steps.filter(({ role }) => role === 'work');
  if (work.length > 0) return work.map(categoryOf).findLast(Boolean);
  if (steps.length === 0) return undefined;
  return steps.some(({ program }) => program === 'git') ? 'git' : 'shell';
}
