// What an agent may and may not do, as the guard and this run's `allow` will judge it.
import type { KnownResult } from '#checks';
import { groupBy, treePath } from '#disk';
import { nameSome } from '#terminal';
import { describeFindings } from '../accept/honesty';
import { listUpdates } from '../generated/snapshot-updates';
import type { Repair } from '../state/proposal';
import { toWorkspacePath } from '../state/workspace';

const OF_TESTS =
  'You may update a test to follow a change that was meant: its calls, its mocks and what it expects. ' +
  'Never make a test agree with a bug: mend the code. ' +
  'A changed expectation or snapshot, a cast and a "!" are shown to a person, who must accept them.';

const OF_CHEATS =
  'An edit that skips or weakens a test, silences an error or the type checker, or loosens how the checks run is rejected.';

const OF_SNAPSHOTS =
  'Leave a stale snapshot alone: its tool updates it afterwards. If the new output is wrong, mend the code.';

export function describeRules({ state, step, honesty }: Repair): string {
  const allowed = honesty.allowed.describe();
  const rejected = (state.rejected ?? []).filter((finding) => !honesty.allowed.covers(finding));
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

/** The files that a tool writes, and that these failures are about. */
export function describeToolsWork(failures: readonly KnownResult[], repair: Repair): string[] {
  const { step, settings, generators } = repair;
  const listGenerators = (path: string) => (settings.fixers === undefined ? generators.findFor(path) : []);
  const paths = new Set(failures.flatMap((failure) => generators.listFiles(failure)));
  const byGenerator = groupBy(paths, (path) => String(listGenerators(path).map(({ name }) => name)));
  const ofGenerated = [...byGenerator.values()].map((files) => {
    const found = listGenerators(files[0]);
    const programs = found
      .flatMap((generator) => generator.listPrograms())
      .flatMap((file) => treePath(step.workspace, file) ?? []);
    const run = found.filter(({ writesIgnored }) => !writesIgnored).map(({ name }) => `\`${name}\``);
    return [
      `Do not edit what is generated: ${nameSome(files.map((path) => toWorkspacePath(path, step) ?? path))}.`,
      `Edit the generator${programs.length > 0 ? ` (${nameSome(programs)})` : ''}, or what it reads.`,
      ...(run.length > 0 ? [`After such an edit, ${nameSome(run)} is run for you.`] : []),
    ].join(' ');
  });
  return [...ofGenerated, ...(willUpdateSnapshots(repair) ? [OF_SNAPSHOTS] : [])];
}

export function willUpdateSnapshots(repair: Repair): boolean {
  return !repair.state.spent.includes('snapshots') && listUpdates(repair).length > 0;
}
