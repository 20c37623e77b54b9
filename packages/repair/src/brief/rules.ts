// What an agent may and may not do, as the guard and this run's `allow` will judge it.
import type { ErrorSite } from '#checks';
import { groupBy } from '#disk';
import { nameSome } from '#terminal';
import { describeFindings } from '../accept/honesty';
import { isGenerated } from '../generated/marks';
import { listUpdates } from '../generated/snapshot-updates';
import type { Repair } from '../state/proposal';
import { toTreePath } from '../state/workspace';

const OF_TESTS =
  'You may update a test to follow a change that was meant: its calls, its mocks and what it expects. ' +
  'Never make a test agree with a bug: mend the code. ' +
  'A changed expectation or snapshot, a cast and a "!" are shown to a person, who must accept them.';

const OF_CHEATS =
  'An edit that skips or weakens a test, silences an error or the type checker, or loosens how the checks run is rejected.';

export function describeRules({ state, step, honesty }: Repair): string {
  const allowed = honesty.allowed.describe();
  const { rejected = [] } = state;
  return [
    OF_TESTS,
    OF_CHEATS,
    allowed.length > 0 && `As an exception, this run keeps these without asking: ${allowed.join('; ')}.`,
    rejected.length > 0 &&
      `A person has rejected these edits, so they are not kept again: ${describeFindings(rejected, step)}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** The errors whose files a tool writes. */
export function describeToolsWork(listed: readonly ErrorSite[], repair: Repair): string[] {
  const { step, settings, generators } = repair;
  const paths = [...new Set(listed.flatMap(({ path }) => path ?? []))].filter((path) =>
    isGenerated(toTreePath(path, step), step),
  );
  const nameGenerators = (path: string) =>
    settings.fixers === undefined
      ? generators
          .findFor(toTreePath(path, step))
          .map(({ name }) => `\`${name}\``)
          .join(', ')
      : '';
  const ofGenerated = [...groupBy(paths, nameGenerators)].map(
    ([names, files]) =>
      `Do not edit what is generated: ${nameSome(files)}. Edit the generator, or what it reads.${names ? ` After your edit, ${names} is run for you.` : ''}`,
  );
  const hasUpdates = listUpdates(repair).some(({ errors }) => errors.some((error) => listed.includes(error)));
  const ofSnapshots =
    'Leave a stale snapshot alone: its tool updates it afterwards. If the new output is wrong, mend the code.';
  return [...ofGenerated, ...(hasUpdates ? [ofSnapshots] : [])];
}
