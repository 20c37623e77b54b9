import { ancestorsOf } from '#disk';
import type { Scope } from './scope';
import type { Snapshot } from './tree';

/** The folders that a scan of one scope need not read, with what the snapshot before it found there. */
export class Spared {
  private readonly ignored = new Map<string, [path: string, identity: string][]>();
  /** Every snapshot reads each repository's HEAD and index. */
  private readonly toRepositories: Set<string>;

  constructor(
    private readonly scope: Scope,
    { ignored, identities, repositories }: Snapshot,
  ) {
    this.toRepositories = new Set(repositories.flatMap(([folder]) => [folder, ...ancestorsOf(folder)]));
    ignored.forEach((path, at) => {
      for (const folder of ancestorsOf(path)) {
        const below = this.ignored.get(folder) ?? [];
        below.push([path, identities[at] ?? '']);
        this.ignored.set(folder, below);
      }
    });
  }

  has(folder: string): boolean {
    return !this.scope.leadsInto(folder) && !this.scope.contains(folder) && !this.toRepositories.has(folder);
  }

  ignoredIn(folder: string): readonly [path: string, identity: string][] {
    return this.ignored.get(folder) ?? [];
  }
}
