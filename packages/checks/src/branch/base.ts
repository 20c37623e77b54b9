// The commit that the current branch is compared with.
import { InputError } from '#config';
import { askGit } from '#disk';
import { readNxJson } from '../nx/environment';

/** As Nx has it with no `--base`. */
export function defaultBaseOf(workspace: string): string {
  if (process.env.NX_BASE) return process.env.NX_BASE;
  const { defaultBase, affected } = readNxJson(workspace);
  return String(defaultBase ?? affected?.defaultBase ?? 'main');
}

/** The commit at which the branch left a ref. A clone in CI may have the ref only as the remote's. */
export function findBase(workspace: string, ref: string, head = 'HEAD'): string | undefined {
  const forkOf = (name: string) => askGit(workspace, ['merge-base', '--end-of-options', name, head]);
  return forkOf(ref) ?? forkOf(`origin/${ref}`);
}

export function refuseBase(workspace: string, ref: string): never {
  const ask = (...args: string[]) => askGit(workspace, ['rev-parse', ...args]);
  if (!ask('--verify', '--quiet', 'HEAD'))
    throw new InputError(
      'There is no commit here to compare with. Commit first. A heal can also check all projects, with --all.',
    );
  const way =
    ask('--is-shallow-repository') === 'true'
      ? 'This clone is shallow: fetch its history, as with "git fetch --unshallow"'
      : 'Name another with --base, or set "defaultBase" in nx.json';
  throw new InputError(`The base "${ref}" is no commit that shares history with HEAD. ${way}.`);
}
