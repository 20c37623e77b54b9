import { existsSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Config, withoutAnyKeys } from '#config';
import { CommandError, type Environment, type TaskContext } from '#core';
import { CONFIG_FILE, describeCommand, Refusal, treePath, unlessMissing } from '#disk';
import { findLag, isUnfinished, type Lag, markFinished, markUnfinished } from './behind';
import { type Installation, installationAt } from './installation';
import { pruneBun } from './prune-bun';

interface Place {
  workspace: string;
  root: string;
}

/** Who installs, and how. */
export interface Installer {
  context: TaskContext;
  /** Variables to keep from install scripts. */
  hidden?: Environment;
  /** False where the configuration turns installs off. */
  installs: boolean;
  /** False for edits from another machine. */
  scripts?: boolean;
}

/** The installer that a configuration asks for. `foreign` edits come from another machine. */
export function installerFor(config: Config, context: TaskContext, { foreign = false } = {}): Installer {
  return { context, installs: config.install !== false, hidden: withoutAnyKeys(config), scripts: !foreign };
}

export class InstallError extends Error {
  override name = 'InstallError';

  constructor(
    message: string,
    readonly digest: string,
  ) {
    super(message);
  }
}

/** By folder: the state of the lockfile and the packages when they were last found to be in step. */
const inStep = new Map<string, string>();

/** Installs with the folder's own package manager, and says so. `updating` lets the lockfile follow the manifests. */
export async function install(
  installation: Installation,
  { reason, updating = false, isHidden }: Pick<Lag, 'reason' | 'isHidden'> & { updating?: boolean },
  { context, hidden, installs, scripts = true }: Installer,
): Promise<void> {
  const { folder, manager, lockfile } = installation;
  if (!installs)
    return context.logger.warn(
      `${capitalize(reason)}, but "install" is off, so the checks may see other packages.`,
    );

  const isLocked = existsSync(lockfile);
  // A workspace that keeps no lockfile is not given one.
  const unlocked = manager.program === 'npm' ? manager.frozen : manager.updating;
  const mode = updating ? manager.updating : manager.frozen;
  const command = [
    manager.program,
    'install',
    ...(isLocked ? mode : unlocked),
    ...(scripts ? [] : manager.withoutScripts),
  ];
  async function runInstall(words: string[]): Promise<void> {
    const result = await context.run(words, { cwd: folder, env: hidden, reject: false });
    context.signal.throwIfAborted();
    if (result.exitCode === 0) return;
    const { message, digest } = new CommandError(result);
    throw new InstallError(
      `${reason}, and ${message}. To install nothing, set "install": false in ${CONFIG_FILE}`,
      digest,
    );
  }

  if (isHidden || isUnfinished(installation)) forgetLastInstall(installation);
  // npm trusts its record unless a package is newer, so this also makes it look at the disk.
  markUnfinished(installation);
  context.logger.info(`installing packages, as ${reason}`);
  await runInstall(command);
  // Bun may have wanted a package that was pruned, as for a pattern that hoists it.
  if (manager.program === 'bun' && pruneBun(installation))
    await runInstall([manager.program, 'install', ...manager.frozen, ...manager.withoutScripts]);

  markFinished(installation);
  inStep.set(folder, stampOf(installation));
  const skipped = scripts ? '' : ' No install script ran, as the edits come from another machine.';
  context.logger.warn(
    `Installed packages with \`${describeCommand(command.slice(0, 2))}\`, as ${reason}.${skipped}`,
  );
}

/** Installs what the manifests ask for, and leaves a lockfile that is behind them as it is. */
export async function installUnsaved(
  installation: Installation,
  reason: string,
  installer: Installer,
): Promise<void> {
  const { lockfile } = installation;
  const content = unlessMissing(() => readFileSync(lockfile));
  try {
    await install(installation, { reason, updating: true }, installer);
  } finally {
    if (content) writeFileSync(lockfile, content);
    else rmSync(lockfile, { force: true });
  }
}

/**
 * Installs if the workspace's packages are behind its lockfile, as they are after a pull. If the lockfile itself is
 * behind a manifest, it gives the reason instead, as to mend that is an edit.
 */
export async function catchUp(place: Place, installer: Installer): Promise<string | undefined> {
  const { installation, lag } = findLagAt(place);
  if (!installation || !lag) return undefined;
  if (lag.type === 'lockfile' && installer.installs) return lag.reason;
  await install(installation, lag, installer);
  inStep.set(installation.folder, stampOf(installation));
  return undefined;
}

/** For a run that may not edit. */
export function refuseStaleLockfile(reason: string, { workspace, root }: Place): never {
  const program = installationAt(workspace, root)?.manager.program;
  throw new Refusal(`${reason}. Run \`${program} install\`, and commit the lockfile`);
}

export function findLagAt({ workspace, root }: Place): { installation?: Installation; lag?: Lag } {
  const installation = installationAt(workspace, root);
  if (!installation || inStep.get(installation.folder) === stampOf(installation)) return { installation };
  const lag = findLag(installation);
  if (!lag) inStep.set(installation.folder, stampOf(installation));
  return { installation, lag };
}

export function wasInstalledSince({ folder, manager }: Installation, time: number): boolean {
  return manager.state.some((file) => changedAt(join(folder, file)) > time);
}

/** Whether the workspace's lockfile or its packages have changed. */
export function haveChangedSince(workspace: string, time: number): boolean {
  const installation = installationAt(workspace, workspace);
  return !!installation && (changedAt(installation.lockfile) > time || wasInstalledSince(installation, time));
}

/** A copy's packages may be links to those of the user's tree, whose record is true. */
function forgetLastInstall({ folder, manager }: Installation): void {
  for (const path of manager.trusts ?? []) {
    const file = unlessMissing(() => realpathSync(join(folder, path)));
    if (file && treePath(realpathSync(folder), file) !== undefined) rmSync(file);
  }
}

function stampOf({ folder, lockfile, manager }: Installation): string {
  return [lockfile, ...manager.state.map((file) => join(folder, file))].map(changedAt).join();
}

export function changedAt(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0;
}

function capitalize(text: string): string {
  return text.replace(/^the /, 'The ');
}
