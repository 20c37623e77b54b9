import { AgentError, type Meter, type Usage } from '../contract';
import { type Call, type SpendingEntry, type SpendingLog, totalOf } from './spending-log';

/** If the process dies, at most this much of an agent's time goes uncounted. */
const BOOKING_MS = 5000;
const UNITS = ['tokens', 'usd', 'turns', 'ms'] as const;

export type Limits = Partial<Record<(typeof UNITS)[number], number>>;

/** One budget, and the calls that count against it. */
export interface Allowance {
  /** As in "the task's". */
  whose: string;
  limits: Limits;
  covers(call: Call): boolean;
}

export class OverBudget extends AgentError {
  override name = 'OverBudget';
}

/** Holds one call of an agent to all its budgets. */
export class Account implements Meter {
  private readonly timeUp = new AbortController();
  /** Aborts when a budget of time is used up. */
  readonly signal: AbortSignal = this.timeUp.signal;
  private bookedAt = performance.now();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly ledger: SpendingLog,
    private readonly call: Call,
    private readonly allowances: readonly Allowance[],
  ) {
    this.watchTime();
  }

  left(): Limits {
    const least: Limits = {};
    for (const { unit, left } of this.balances()) least[unit] = Math.min(left, least[unit] ?? Infinity);
    return least;
  }

  admit(): void {
    const empty = this.balances().find(({ left }) => left <= 0);
    if (empty)
      throw new OverBudget(
        `${empty.whose} budget of ${describeLimits({ [empty.unit]: empty.limit })} is used up`,
      );
  }

  spend(usage: Usage): void {
    const now = performance.now();
    this.ledger.add({ ...this.call, ...usage, ms: Math.ceil(now - this.bookedAt) } satisfies SpendingEntry);
    this.bookedAt = now;
  }

  /**
   * Books the rest of the time, and gives the units that a budget limits and this call did not tell. A budget that
   * limits turns and time as well holds any agent, and is left out.
   */
  close(): ('tokens' | 'usd')[] {
    clearTimeout(this.timer);
    this.spend({});
    const own = totalOf(this.ledger.entries().filter(({ call }) => call === this.call.call));
    const loose = this.allowances.filter(
      ({ limits }) => limits.turns === undefined || limits.ms === undefined,
    );
    return (['tokens', 'usd'] as const).filter(
      (unit) => own[unit] === undefined && loose.some(({ limits }) => limits[unit] !== undefined),
    );
  }

  private balances() {
    const entries = this.allowances.length > 0 ? this.ledger.entries() : [];
    return this.allowances.flatMap(({ whose, limits, covers }) => {
      const { known, turns, ms } = totalOf(entries.filter(covers));
      const used = { ...known, turns, ms };
      return UNITS.flatMap((unit) => {
        const limit = limits[unit];
        return limit === undefined ? [] : { whose, unit, limit, left: limit - used[unit] };
      });
    });
  }

  private watchTime(): void {
    const tick = () => {
      try {
        this.spend({});
        if ((this.left().ms ?? Infinity) <= 0) this.admit();
        this.watchTime();
      } catch (error) {
        this.timeUp.abort(error);
      }
    };
    this.timer = setTimeout(tick, Math.max(1, Math.min(BOOKING_MS, this.left().ms ?? Infinity)));
  }
}

export function describeLimits({ usd, tokens, turns, ms }: Limits): string {
  const counted = (count: number, noun: string) =>
    `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
  const seconds = Math.round((ms ?? 0) / 100) / 10;
  return [
    usd !== undefined && `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`,
    tokens !== undefined && counted(tokens, 'token'),
    turns !== undefined && counted(turns, 'turn'),
    ms !== undefined && (seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 6) / 10} min`),
  ]
    .filter(Boolean)
    .join(', ');
}
