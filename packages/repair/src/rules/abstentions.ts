// Why rules have left a site to the agent.
import type { ErrorSite } from '#checks';
import type { Doubt, Rewriting } from '#rules';
import { oneLine } from '#terminal';

const MOST_KEPT = 200;

const REASONS: Record<Doubt | 'no-rule' | 'undone', string> = {
  'no-rule': 'no rule reproduces all the edits at errors like this one',
  'no-fit': 'the code has another form than the examples',
  'other-type': 'the type here is not that of the examples',
  'counter-example': 'the rule has gone wrong at this code before',
  'rules-disagree': 'two rules disagree',
  'one-example': 'the rule brings a name or a value that only one example had',
  'evaluates-differently': 'code with effects would run twice, not at all, or in another order',
  'drops-code': 'the rule would drop code that is needed',
  'name-clash': 'a name would mean something else here',
  'public-name': 'the name is used outside this code',
  'unknown-callers': 'the function would become async, and its callers cannot be followed',
  'unknown-import': 'no example shows how this file would import the name',
  secret: 'the rule would write a scrubbed value',
  'no-room': 'the edit overlaps another, or would not parse here',
  undone: 'the edit was tried, and the checks or the guard did not accept it',
};

interface NotedAbstention {
  path?: string;
  line?: number;
  reason: keyof typeof REASONS;
  rule?: Rewriting;
}

/** An entry of the output "abstained". */
export interface ReportedAbstention extends Pick<NotedAbstention, 'path' | 'line'> {
  rule?: string;
  why: string;
}

/** By site. A later reason replaces an earlier one. */
export type Abstentions = Record<string, NotedAbstention>;

export function noteAbstentions(
  noted: Abstentions,
  entries: readonly { site: ErrorSite; doubt: NotedAbstention['reason']; rule?: Rewriting }[],
): void {
  let room = MOST_KEPT - Object.keys(noted).length;
  for (const { site, doubt, rule } of entries) {
    const key = toKey(site);
    if (!(key in noted) && room-- <= 0) continue;
    noted[key] = {
      path: site.path,
      line: site.line,
      reason: doubt,
      rule: rule && { before: rule.before, after: rule.after },
    };
  }
}

export function forgetAbstentions(noted: Abstentions, sites: readonly ErrorSite[]): void {
  for (const site of sites) delete noted[toKey(site)];
}

export function reportAbstentions(noted: Abstentions): ReportedAbstention[] {
  return Object.values(noted).map(({ path, line, reason, rule }) => ({
    path,
    line,
    rule: rule && describeRule(rule),
    why: REASONS[reason],
  }));
}

export function describeRule({ before, after }: Rewriting): string {
  return oneLine(`${before} ==> ${after}`.replace(/\s+/g, ' '), 300);
}

/** Other edits move a site's line. */
function toKey({ id, column }: ErrorSite): string {
  return `${id}:${column}`;
}
