import * as lab from '#lab';
import { count } from '#terminal';
import { parseBudgetFlag } from '#workflow';
import type { Flags } from '../console/flags';
import { here, printJson, withSignal } from '../console/output';

type CompareFlags = Flags &
  Omit<lab.CompareRequest, 'budget'> & { budget?: string; addFix?: string; name?: string; prove?: boolean };

export async function compare({
  json,
  addFix,
  name,
  prove,
  budget,
  ...request
}: CompareFlags): Promise<void> {
  if (addFix !== undefined) {
    const file = await withSignal((signal) => lab.addScenario(here(), addFix, name, signal));
    return json ? printJson({ file }) : void process.stdout.write(`Wrote ${file}.\n`);
  }
  if (prove) {
    const proven = await withSignal((signal) => lab.proveScenarios(here(), request.scenarios, signal));
    return json
      ? printJson({ proven })
      : void process.stdout.write(`Proven: ${count(proven.length, 'scenario')}.\n`);
  }
  const standings = await withSignal((signal) =>
    lab.compare(
      here(),
      { ...request, budget: parseBudgetFlag(budget) },
      { signal, progress: process.stderr },
    ),
  );
  if (json) printJson(standings);
  else process.stdout.write(lab.renderStandings(standings));
}
