// An upgrade that someone asks for: bump, install, migrate, run a codemod, and repair.
import { installEdits, InstallError, readLock } from '#checks';
import { CommandError, extendContext, type TaskOutcome } from '#core';
import { messageOf, Refusal } from '#disk';
import { type RepairSettings, type RepairStep, runRepair, takeBack } from '#repair';
import { oneLine } from '#terminal';
import { chooseVersions } from './bump/choose';
import { groupByFamily } from './bump/families';
import { parseRequest, type Wanted } from './bump/request';
import { bumpManifests } from './bump/write';
import { describeBumps, findBumps } from './packages/bumps';
import { migrate } from './migrate';
import { listMigrations } from './migrations/list';
import { Versions } from './notes/versions';
import { type Prelude, startPrelude, tellPrelude } from './prelude';
import { warnOfSkippedScripts } from './packages/skipped-scripts';
import { Upgrade } from './upgrade';
import { Packages } from './packages/workspace';

interface UpgradeRequest {
  packages: string;
  runCodemod?: () => Promise<unknown>;
}

/** All the packages are tried together. If that fails, each family is tried alone, and those that pass are kept. */
export async function upgradePackages(
  request: UpgradeRequest,
  spec: RepairSettings,
  step: RepairStep,
): Promise<TaskOutcome> {
  const { tree, site, context } = step;
  const requested = parseRequest(request.packages);
  refuseUnfit(spec, step);
  await installEdits(site);
  const wanted = await chooseVersions(requested, new Packages(step), step);
  let listEdits = tree.trackEdits();
  const together = await tryUpgrade(wanted, request, spec, step);
  const families = groupByFamily(wanted);
  if (!together.outcome.error || families.length === 1)
    return tellPrelude(together.prelude, together.outcome, step);

  const { log, remarks, notes } = startPrelude(`not all together: ${reasonOf(together.outcome.error)}`);
  const notUpgraded: string[] = [];
  let kept: TaskOutcome | undefined;
  const undo = () => takeBack(listEdits(), { mayHoldSaves: true }, step);
  await undo();
  for (const [index, family] of families.entries()) {
    const familyContext = extendContext(context, { taskId: `${context.taskId}[${index + 1}]` });
    const tried = await tryUpgrade(family, request, spec, { ...step, context: familyContext });
    const outcome = tellPrelude(tried.prelude, tried.outcome, step);
    const names = family.map(({ name, version }) => `${name} ${version}`).join(', ');
    if (outcome.error) {
      const rescue = await undo();
      notUpgraded.push(names);
      log.push(
        `not upgraded: ${names}: ${reasonOf(outcome.error)}${rescue ? ` (knack diff ${rescue})` : ''}`,
      );
    } else {
      kept = outcome;
      listEdits = tree.trackEdits();
      const told = (outcome.outputs ?? {}) as Partial<Prelude>;
      log.push(...(told.log ?? []));
      remarks.push(...(told.remarks ?? []));
      notes.push(...(told.notes ?? []));
    }
  }
  if (!kept)
    return {
      outputs: { outcome: 'failed', log },
      error: { message: 'none of the packages could be upgraded' },
    };
  return { ...kept, outputs: { ...kept.outputs, log, remarks, notes, notUpgraded } };
}

async function tryUpgrade(
  wanted: Wanted[],
  request: UpgradeRequest,
  spec: RepairSettings,
  step: RepairStep,
): Promise<{ prelude: Prelude; outcome: TaskOutcome }> {
  const packages = new Packages(step);
  const oldLock = readLock(packages.installation, packages.read);
  const before = packages.listDependencies(packages.read, oldLock);
  const prelude = startPrelude();
  try {
    const held = await step.tree.capture(() => bumpManifests(wanted, packages, step));
    if (held.length > 0) prelude.notes.push(['These versions were left as they are:', ...held].join('\n'));
    const versions = new Versions(packages, step);
    versions.keepOld(findBumps(before, packages.listDependencies()));
    await installEdits(step.site);
    const bumps = findBumps(before, packages.listDependencies());
    const idle =
      held.length > 0 ? 'no package has a later version' : 'the workspace has these versions already';
    prelude.log.push(bumps.length > 0 ? `upgrading ${describeBumps(bumps, 4)}` : idle);
    prelude.notes.push(...(await warnOfSkippedScripts(bumps, { packages, oldLock }, step)));
    const upgrade = new Upgrade(bumps, { packages, versions }, step);
    await migrate(listMigrations(bumps, step.workspace), { upgrade, spec, step, prelude });
    if (bumps.length > 0 && request.runCodemod) await step.tree.capture(request.runCodemod);
    return { prelude, outcome: await runRepair({ ...spec, keepProgress: false }, { ...step, upgrade }) };
  } catch (error) {
    step.context.signal.throwIfAborted();
    if (!(error instanceof InstallError || error instanceof CommandError)) throw error;
    return { prelude, outcome: { outputs: { outcome: 'failed' }, error } };
  }
}

function refuseUnfit({ agents }: RepairSettings, step: RepairStep): void {
  if (!step.site.installs)
    throw new Refusal('an upgrade must install, and "install" is off in the configuration');
  if (agents.some(({ settings }) => settings.type === 'person'))
    throw new Refusal('an upgrade cannot wait for a person. Bump the packages, and run: knack heal');
}

function reasonOf(error: unknown): string {
  const [detail] = ((Object(error) as { digest?: string }).digest ?? '').trim().split('\n');
  const [headline = ''] = messageOf(error).split('\n');
  return oneLine([headline.replace(/\.$/, ''), detail].filter(Boolean).join(': '), 300);
}
