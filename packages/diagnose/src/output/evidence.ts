import type { Category, Diagnostic, Position, TestCounts } from '../diagnosis';
import { Totals } from './totals';

/**
 * - `error`: a tool reports a fault. It proves a failure, whatever the exit code.
 * - `logged`: it reads like an error, but a program may have handled it.
 * - `handled`: it was logged, and a success followed.
 * - `hint`: it may explain a failure, and proves none.
 * - `warning`: the cause only when there is no other.
 * - `outcome`: it proves a failure and does not explain it.
 */
export type Weight = 'error' | 'logged' | 'handled' | 'hint' | 'warning' | 'outcome';

export interface Finding extends Diagnostic {
  weight: Weight;
  category?: Category;
  /** The part of the message that identifies the error, where that is not all of it. */
  essence?: string;
  /** What the tool counts a column in, where that is not UTF-16 units. */
  columnUnit?: Position['unit'];
  /** No rule knew its line. */
  isGuess?: boolean;
}

export interface Sighting extends Finding {
  /** The index of the line that it starts on. */
  at: number;
}

/** Past this many findings of one weight, only new messages are kept, and past twice as many, none. */
const MOST = 500;

/** What the parsers have seen so far. */
export class Evidence {
  readonly findings: Sighting[] = [];
  /** How many findings were counted and not kept. */
  readonly dropped: Partial<Record<Weight, number>> = {};
  readonly totals = new Totals();
  tests?: TestCounts;
  /** The last lines that proved a failure, showed a logged error, and reported a success; -1 for none. */
  lastFailure = -1;
  lastLogged = -1;
  lastSuccess = -1;

  private readonly places = new Map<string, Set<string>>();
  private readonly kept = new Map<Weight, number>();
  private unsettled: Sighting[] = [];
  private lastCounts = '';
  private repeating = false;

  /** `projectAt` keeps apart the same error at the same relative path in two projects. */
  constructor(
    private readonly projectAt?: (at: number) => string | undefined,
    private readonly wanted = 0,
  ) {}

  add(finding: Finding, at: number): void {
    const { weight, message } = finding;
    if (weight === 'error' || weight === 'outcome') {
      this.lastFailure = at;
      if (weight === 'outcome' && this.unsettled.length > 0) this.unsettled = [];
    } else if (weight === 'logged') this.lastLogged = at;

    this.totals.add(finding, at);

    const kept = this.kept.get(weight) ?? 0;
    const known = this.places.get(message);
    if (kept >= Math.max(this.wanted, known ? MOST : 2 * MOST)) {
      this.dropped[weight] = (this.dropped[weight] ?? 0) + 1;
      return;
    }
    const place =
      finding.file === undefined && finding.test === undefined
        ? weight
        : `${weight}:${this.projectAt?.(at)}:${finding.file}:${finding.line}:${finding.column}:${finding.test}`;
    if (weight === 'error') this.repeating = known?.has(place) ?? false;
    if (known?.has(place)) return;
    this.places.set(message, (known ?? new Set<string>()).add(place));
    this.kept.set(weight, kept + 1);
    const sighting = { ...finding, at };
    this.findings.push(sighting);
    if (weight === 'logged') this.unsettled.push(sighting);
  }

  succeed(at: number): void {
    this.lastSuccess = at;
    for (const finding of this.unsettled.splice(0)) finding.weight = 'handled';
  }

  count({ passed, failed, skipped }: Omit<TestCounts, 'total'>): void {
    // Nx prints the output of a failed task a second time.
    const counts = `${passed} ${failed} ${skipped}`;
    if (failed > 0 && this.repeating && counts === this.lastCounts) return;
    if (failed > 0) this.lastCounts = counts;
    const tests = (this.tests ??= { passed: 0, failed: 0, skipped: 0, total: 0 });
    tests.passed += passed;
    tests.failed += failed;
    tests.skipped += skipped;
    tests.total += passed + failed + skipped;
  }
}
