import { describeLimits, type Limits, type NamedAgent } from '#agents';
import type { Budget } from '#config';
import { callersOf, limitsOf, type PreparedJob } from '#workflow';

const UNITS = ['usd', 'tokens', 'turns', 'ms'] as const;

/** The most that agents could use. An absent unit has no limit. */
export interface MostCost extends Limits {
  /** The agents that tell no cost, and so escape a budget in dollars. */
  unpriced: string[];
}

export function mostCostOf(prepared: PreparedJob): MostCost | undefined {
  const callers = callersOf(prepared);
  if (callers.length === 0) return undefined;
  const agents = callers.flatMap((caller) => caller.agents);
  const tasks = callers.map(({ entry, agents: own }) =>
    priced(limitsOf((entry.spec as { budget?: Budget }).budget), own),
  );
  const unpriced = agents.filter(
    ({ settings }) => !['claude', 'person'].includes(settings.type) && rateOf(settings) === undefined,
  );
  const whole = priced(limitsOf(prepared.definition.settings.budget), agents);
  return { ...least(sum(tasks), whole), unpriced: [...new Set(unpriced.map(({ name }) => name))] };
}

/** Of several projects, within the budget that they share. */
export function mostCostOfAll(costs: readonly MostCost[], shared: Budget): MostCost {
  return {
    ...least(sum(costs), limitsOf(shared)),
    unpriced: [...new Set(costs.flatMap(({ unpriced }) => unpriced))],
  };
}

export function describeMostCost({ unpriced, ...limits }: MostCost): string {
  const known = describeLimits(unpriced.length > 0 ? { ...limits, usd: undefined } : limits);
  if (unpriced.length > 0)
    return `${known || 'no limit'}; the cost is unknown, as ${unpriced.join(' and ')} has no "price"`;
  return limits.usd === undefined ? `${known && `${known}, and `}no limit in dollars: set a "budget"` : known;
}

/** A limit in tokens is one in dollars too, at the dearest rate. */
function priced(limits: Limits, agents: readonly NamedAgent[]): Limits {
  const rate = Math.max(
    ...agents.map(({ settings }) => (settings.type === 'person' ? 0 : (rateOf(settings) ?? Infinity))),
  );
  const usd = rate === 0 ? 0 : (rate * (limits.tokens ?? Infinity)) / 1e6;
  return Number.isFinite(usd) ? least(limits, { usd }) : limits;
}

function rateOf(settings: NamedAgent['settings']): number | undefined {
  return 'price' in settings && settings.price
    ? Math.max(settings.price.input, settings.price.output)
    : undefined;
}

function sum(all: readonly Limits[]): Limits {
  return eachUnit((unit) => all.reduce((total, limits) => total + (limits[unit] ?? Infinity), 0));
}

function least(a: Limits, b: Limits): Limits {
  return eachUnit((unit) => Math.min(a[unit] ?? Infinity, b[unit] ?? Infinity));
}

function eachUnit(of: (unit: keyof Limits) => number): Limits {
  return Object.fromEntries(UNITS.flatMap((unit) => (of(unit) < Infinity ? [[unit, of(unit)]] : [])));
}
