// Sets a tool's own totals against the errors that were read before them.
import type { Finding } from './evidence';

/** A total that stands this near an equal one, with no error between them, says the same thing again. */
const REPEAT_DISTANCE = 12;

export interface Total {
  errors?: number;
  warnings?: number;
  /** Errors and warnings together. */
  problems?: number;
}

class Tally {
  /** What totals have counted, and no parser has read. */
  missing = 0;
  private ofTools = 0;
  private ofGeneralReader = 0;
  private last = { total: 0, at: -1 };

  /** The general reader may see a tool's errors again, as annotations for CI. */
  get read(): number {
    return Math.max(this.ofTools, this.ofGeneralReader);
  }

  add(isOfTool: boolean): void {
    if (isOfTool) this.ofTools++;
    else this.ofGeneralReader++;
  }

  close(total: number, at: number): void {
    const isRepeat = this.read === 0 && total === this.last.total && at - this.last.at <= REPEAT_DISTANCE;
    if (!isRepeat) this.missing += Math.max(0, total - this.read);
    this.last = { total, at };
    this.ofTools = this.ofGeneralReader = 0;
  }
}

export class Totals {
  readonly errors = new Tally();
  readonly warnings = new Tally();
  /** The stretches of lines that a total answers for, in order. */
  private readonly spans: { from: number; to: number }[] = [];
  private readonly tests = new Tally();
  /** Runners list a failed test more than once. */
  private readonly failedTests = new Set<string>();
  /** A total of failed tests whose errors are still to come. */
  private announced = 0;
  private firstFinding?: number;

  get isEmpty(): boolean {
    return this.spans.length === 0;
  }

  get missingTests(): number {
    return this.tests.missing + Math.max(0, this.announced - this.tests.read);
  }

  add({ weight, category, file, line, test, message }: Finding, at: number): void {
    if (weight !== 'error' && weight !== 'warning') return;
    if (test === undefined) {
      this.firstFinding ??= at;
      (weight === 'error' ? this.errors : this.warnings).add(category !== undefined);
      return;
    }
    const key = `${file}:${line}:${test}:${message}`;
    if (!this.failedTests.has(key)) this.tests.add(true);
    this.failedTests.add(key);
    if (this.announced > 0 && this.tests.read === this.announced) this.settleTests(this.announced, at);
  }

  close({ errors, warnings, problems }: Total, at: number): void {
    const errorTotal = errors ?? (problems === undefined ? undefined : problems - this.warnings.read);
    // With more errors than it counts, some of the lines are another tool's.
    if (errorTotal === this.errors.read) this.spans.push({ from: this.firstFinding ?? at, to: at });
    if (errorTotal !== undefined) this.errors.close(errorTotal, at);
    if (warnings !== undefined) this.warnings.close(warnings, at);
    this.firstFinding = undefined;
  }

  /** Some runners give their total first, and list the errors below it. */
  closeTests(failed: number, at: number, { isListBelow = false } = {}): void {
    if (this.announced > 0) this.settleTests(this.announced, at);
    if (isListBelow && this.tests.read < failed) this.announced = failed;
    else this.settleTests(failed, at);
  }

  /** Whether a total answers for this line, so that it cannot be an error that nobody counted. */
  covers(at: number): boolean {
    let [low, high] = [0, this.spans.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.spans[middle]?.to ?? at) < at) low = middle + 1;
      else high = middle;
    }
    const span = this.spans[low];
    return span !== undefined && span.from <= at;
  }

  /** Tests may log anything, so their total answers for all lines since the total before it. */
  private settleTests(failed: number, at: number): void {
    this.spans.push({ from: this.spans.at(-1)?.to ?? 0, to: at });
    this.tests.close(failed, at);
    this.failedTests.clear();
    this.announced = 0;
    this.firstFinding = undefined;
  }
}
