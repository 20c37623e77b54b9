// What a repair that goes by cause tells of its causes.
import type { ErrorSite } from '#checks';
import { oneLine } from '#terminal';
import type { Editor } from '../approach';
import { type Cause, causeKeyOf } from './group';
import { describeCause } from './prompt';
import type { CauseRecord, Tally } from './tally';

const MOST_SITES = 10;
const MOST_LEFT = 1000;
const MOST_LINES = 15;

export type ReportedSite = Omit<ErrorSite, 'id' | 'category'>;

/** An entry of the output "causes". */
export interface ReportedCause extends Omit<CauseRecord, 'misses' | 'sites' | 'isDeclined' | 'sampledAt'> {
  sites: ReportedSite[];
  /** How many of its errors are left. */
  left: number;
}

/** Notes the causes that a tree has. Those that have gone are credited to `by`. */
export function recordCauses(tally: Tally, causes: Cause[], by?: string): void {
  const present = new Set(causes.map(({ key }) => key));
  for (const [key, record] of Object.entries(tally.causes)) if (!present.has(key)) record.by ??= by;
  for (const { key, title, errors, projects } of causes) {
    const record = (tally.causes[key] ??= { title, errors: 0, projects, sites: [], misses: 0 });
    record.by = undefined;
    if (errors.length > record.errors)
      Object.assign(record, { errors: errors.length, projects, sites: spread(errors) });
  }
}

export function creditMended({ causes }: Tally, mended: readonly ErrorSite[], editor: Editor): void {
  const who = editor === 'fixer' ? 'fixers' : editor === 'agent' ? 'agents' : 'rules';
  for (const record of mended.flatMap((error) => causes[causeKeyOf(error)] ?? [])) {
    record.mended ??= { fixers: 0, rules: 0, agents: 0 };
    record.mended[who]++;
  }
}

/** As in "2 by agents, 40 by rules". */
export function describeShares({ mended }: Pick<ReportedCause, 'mended'>): string {
  const shares = Object.entries(mended ?? {}).filter(([, number]) => number > 0);
  return shares.map(([who, number]) => `${number} by ${who}`).join(', ');
}

export function reportCauses(
  tally: Tally,
  left: Cause[],
): { log: string[]; outputs: Record<string, unknown> } {
  const leftOf = new Map(left.map(({ key, errors }) => [key, errors.length]));
  const isPassing = ({ id }: ErrorSite) => tally.caused.includes(id) || tally.flaky.includes(id);
  const causes = Object.entries(tally.causes).flatMap(
    ([key, { misses, sites, isDeclined, sampledAt, ...record }]): ReportedCause[] => {
      const own = leftOf.get(key) ?? 0;
      if (own === 0 && (!record.by || sites.every(isPassing))) return [];
      return [{ ...record, by: own === 0 ? record.by : undefined, sites: sites.map(publish), left: own }];
    },
  );
  const lines = causes.map((cause) => {
    const what = describeCause({ ...cause, title: oneLine(cause.title, 120) });
    const shares = describeShares(cause);
    if (cause.left >= cause.errors) return `not mended: ${what}`;
    if (cause.left > 0) return `${cause.left} left of: ${what}${shares && `; mended ${shares}`}`;
    return /,|rules/.test(shares) ? `mended ${shares}: ${what}` : `mended by ${cause.by}: ${what}`;
  });
  const more = lines.length - MOST_LINES;
  return {
    log: more > 0 ? [...lines.slice(0, MOST_LINES), `and ${more} more causes`] : lines,
    outputs: {
      causes,
      left: left
        .flatMap(({ errors }) => errors)
        .slice(0, MOST_LEFT)
        .map(publish),
    },
  };
}

/** A few errors, from as many files as can be. */
function spread(errors: ErrorSite[]): ErrorSite[] {
  const firsts = new Map(errors.toReversed().map((one) => [one.path ?? one.check, one]));
  return [...new Set([...[...firsts.values()].reverse(), ...errors.slice(0, MOST_SITES)])].slice(
    0,
    MOST_SITES,
  );
}

function publish({ id, category, ...site }: ErrorSite): ReportedSite {
  return site;
}
