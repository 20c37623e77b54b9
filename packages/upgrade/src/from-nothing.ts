// An upgrade that someone asks for: bump, install, migrate, run a codemod, and repair.
import { installEdits, InstallError } from '#checks';
import { CommandError, extendContext, type TaskOutcome } from '#core';
import { messageOf, Refusal } from '#disk';
import { type RepairSettings, type RepairStep, runRepair, takeBack } from '#repair';
import { oneLine } from '#terminal';
import { bumpManifests } from './bump-manifests';
import { findBumps } from './bumps';
import { declarationsIn } from './declarations';
import { migrate, type Prelude } from './migrate';
import { listMigrations } from './migrations';
import { summarize, withPrelude } from './of-branch';
import { groupByFamily, parseRequest, resolveVersion, type Wanted } from './request';
import { Upgrade } from './upgrade';
import { listPackageFiles, readerOf } from './workspace';

export interface UpgradeRequest {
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
  refuseUnfit(requested, spec, step);
  const wanted: Wanted[] = [];
  for (const dependency of requested) wanted.push(await resolveVersion(dependency, step));
  await installEdits(site);
  let listEdits = tree.trackEdits();
  const together = await tryUpgrade(wanted, request, spec, step);
  const families = groupByFamily(wanted);
  if (!together.error || families.length === 1) return together;

  const log = [`not all together: ${reasonOf(together.error)}`];
  const remarks: Prelude['remarks'] = [];
  const notUpgraded: string[] = [];
  let kept: TaskOutcome | undefined;
  const undo = () => takeBack(listEdits(), { mayHoldSaves: true }, step);
  await undo();
  for (const [index, family] of families.entries()) {
    const familyContext = extendContext(context, { taskId: `${context.taskId}[${index + 1}]` });
    const outcome = await tryUpgrade(family, request, spec, { ...step, context: familyContext });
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
    }
  }
  if (!kept)
    return {
      outputs: { outcome: 'failed', log },
      error: { message: 'none of the packages could be upgraded' },
    };
  return { ...kept, outputs: { ...kept.outputs, log, remarks, notUpgraded } };
}

async function tryUpgrade(
  wanted: Wanted[],
  request: UpgradeRequest,
  spec: RepairSettings,
  step: RepairStep,
): Promise<TaskOutcome> {
  const files = listPackageFiles(step);
  const read = readerOf(step);
  const old = new Map([...files.manifests, files.lockfile].map((path) => [path, read(path)]));
  const log: string[] = [];
  try {
    await step.tree.capture(() => bumpManifests(wanted, step));
    await installEdits(step.site);
    const bumps = findBumps(files, (path) => old.get(path), read);
    const upgrade = new Upgrade(bumps, step);
    log.push(bumps.length > 0 ? `upgrading ${summarize(bumps)}` : 'the workspace has these versions already');
    const migrated = await migrate(listMigrations(bumps, step.workspace), upgrade, spec, step);
    log.push(...migrated.log);
    if (bumps.length > 0 && request.runCodemod) await step.tree.capture(request.runCodemod);
    return withPrelude(await runRepair({ ...spec, keepProgress: false }, { ...step, upgrade }), {
      ...migrated,
      log,
    });
  } catch (error) {
    step.context.signal.throwIfAborted();
    if (!(error instanceof InstallError || error instanceof CommandError)) throw error;
    return { outputs: { outcome: 'failed', log }, error };
  }
}

function refuseUnfit(wanted: readonly Wanted[], { agents }: RepairSettings, step: RepairStep): void {
  if (!step.site.installs)
    throw new Refusal('an upgrade must install, and "install" is off in the configuration');
  if (agents.some(({ settings }) => settings.type === 'person'))
    throw new Refusal('an upgrade cannot wait for a person. Bump the packages, and run: knack heal');
  const read = readerOf(step);
  const declared = listPackageFiles(step).manifests.flatMap((path) => declarationsIn(read(path) ?? ''));
  const unknown = wanted.find(({ name }) => !declared.some((declaration) => declaration.name === name));
  if (unknown) throw new Refusal(`no manifest of this workspace declares ${unknown.name}`);
}

function reasonOf(error: unknown): string {
  const [detail] = ((Object(error) as { digest?: string }).digest ?? '').trim().split('\n');
  const [headline = ''] = messageOf(error).split('\n');
  return oneLine([headline.replace(/\.$/, ''), detail].filter(Boolean).join(': '), 300);
}
