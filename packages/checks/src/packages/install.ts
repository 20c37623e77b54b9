import { existsSync, statSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Config, withoutAnyKeys } from '#config';
import { CommandError, type Environment, type TaskContext } from '#core';
import { CONFIG_FILE, describeCommand, unlessMissing } from '#disk';
import { type Installation, installationAt } from './managers';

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
  { reason, updating = false }: { reason: string; updating?: boolean },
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
  // npm trusts its record unless a package is newer, and would then find nothing to do.
  if (manager.program === 'npm') dateState(installation, new Date(0));
  context.logger.info(`installing packages, as ${reason}`);
  const result = await context.run(command, { cwd: folder, env: hidden, reject: false });
  context.signal.throwIfAborted();
  if (result.exitCode !== 0) {
    const { message, digest } = new CommandError(result);
    throw new InstallError(
      `${reason}, and ${message}. To install nothing, set "install": false in ${CONFIG_FILE}`,
      digest,
    );
  }

  // A manager that found nothing to do has left its state older than the lockfile.
  if (manager.isBehind(installation)) dateState(installation, new Date());
  inStep.set(folder, stampOf(installation));
  const skipped = scripts ? '' : ' No install script ran, as the edits come from another machine.';
  context.logger.warn(
    `Installed packages with \`${describeCommand(command.slice(0, 2))}\`, as ${reason}.${skipped}`,
  );
}

/** Installs if the workspace's packages are behind its lockfile, as they are after a pull. */
export async function catchUp(
  { workspace, root }: { workspace: string; root: string },
  installer: Installer,
): Promise<void> {
  const installation = installationAt(workspace, root);
  if (!installation || inStep.get(installation.folder) === stampOf(installation)) return;
  if (installation.manager.isBehind(installation)) {
    const reason = `the installed packages were behind ${basename(installation.lockfile)}`;
    await install(installation, { reason }, installer);
  }
  inStep.set(installation.folder, stampOf(installation));
}

export function isBehind({ workspace, root }: { workspace: string; root: string }): boolean {
  const installation = installationAt(workspace, root);
  return installation !== undefined && installation.manager.isBehind(installation);
}

export function wasInstalledSince({ folder, manager }: Installation, time: number): boolean {
  return manager.state.some((file) => changedAt(join(folder, file)) > time);
}

/** Whether the workspace's lockfile or its packages have changed. */
export function haveChangedSince(workspace: string, time: number): boolean {
  const installation = installationAt(workspace, workspace);
  return !!installation && (changedAt(installation.lockfile) > time || wasInstalledSince(installation, time));
}

function dateState({ folder, manager }: Installation, time: Date): void {
  unlessMissing(() => utimesSync(join(folder, manager.state[0] as string), time, time));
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
