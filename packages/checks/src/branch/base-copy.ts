import { copyFileSync, existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  copyCommit,
  environmentOfCopy,
  extendContext,
  inScratch,
  linkPackages,
  type TaskContext,
} from '#core';
import { isFile, listGitFiles, readIfThere, treePath, type WorkspacePaths } from '#disk';
import { install, type Installer } from '../packages/install';
import { installationAt } from '../packages/installation';

const SETTINGS = /^\.env\b|\.local\.|\.(env|json[c5]?|ya?ml|toml|ini|properties|pem|key)$/;

interface BaseCopy {
  workspace: string;
  /** The given context, in the same folder of the copy. */
  context: TaskContext;
}

interface BaseRequest {
  place: WorkspacePaths;
  base: string;
  /** The workspace's root where the run works, which is not the user's under isolation. */
  workspace: string;
  installer: Installer;
}

/** Lends the files of the base, with the packages that its lockfile names. */
export function inBaseCopy<T>(
  request: BaseRequest,
  context: TaskContext,
  use: (copy: BaseCopy) => Promise<T>,
): Promise<T> {
  const { place, base, installer } = request;
  return inScratch(async (scratch) => {
    const root = join(scratch, basename(place.root));
    const workspace = join(root, treePath(place.root, place.workspace) ?? '');
    copyCommit(place.root, base, root);
    copyLocalSettings(place.root, root);

    const env = {
      ...environmentOfCopy({ origin: request.workspace, root: workspace }, context.env),
      NX_WORKSPACE_ROOT_PATH: workspace,
    };
    const cwd = join(workspace, treePath(request.workspace, context.cwd) ?? '');
    const run: TaskContext['run'] = (command, options = {}) =>
      context.run(command, { cwd, ...options, env: { ...env, ...options.env } });
    const moved = extendContext(context, { cwd, env, run });

    // On the branch's packages, what an upgrade has broken would pass for an old failure.
    const own = installationAt(workspace, root);
    const users = installationAt(place.workspace, place.root);
    if (own && users && readIfThere(own.lockfile) !== readIfThere(users.lockfile)) {
      if (!installer.installs) throw new Error('the base has other packages, and "install" is off');
      await install(own, { reason: 'a copy of the base needs its own' }, { ...installer, context: moved });
    } else {
      linkPackages(place.root, root);
    }
    return use({ workspace, context: moved });
  });
}

/** Without its ignored settings a test could fail in the copy for that reason alone, and excuse its failure on the branch. */
function copyLocalSettings(origin: string, root: string): void {
  const ignored = listGitFiles(origin, 'ignored');
  for (const path of ignored.filter((one) => SETTINGS.test(basename(one)))) {
    if (isFile(join(origin, path)) && existsSync(dirname(join(root, path))) && !existsSync(join(root, path)))
      copyFileSync(join(origin, path), join(root, path));
  }
}
