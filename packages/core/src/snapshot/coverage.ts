import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { childOf, hasCode, onDisk } from '#disk';
import type { Folders } from './folders';
import { IgnoreRules } from './ignore-rules';
import { Repository } from './repository';
import { type Pattern, Scope } from './scope';

/** What decided which paths a snapshot took in. Later snapshots of the same run decide by the same. */
export interface Policy {
  /** The text of each `.gitignore`, by its folder. */
  ignoreFiles: [folder: string, text: string][];
  /** The excludes of each repository, by its folder. */
  excludes: [folder: string, text: string][];
  /** The repositories with `core.ignoreCase`, by their folders. */
  caseless?: string[];
  /** Ignored paths that are covered all the same. */
  listed: Pattern[];
}

/** What holds inside one folder. */
export interface FolderRules {
  rules: IgnoreRules;
  /** The folder is ignored, and entered only for the sake of some path in it. */
  ignored: boolean;
  repository?: { folder: string; git: Repository };
}

const WITHOUT_GIT = 'node_modules/';

/**
 * Decides which paths a scan takes in. After a run's first snapshot the rules are frozen, so that a task
 * can neither expose ignored files to a rollback nor hide its own from one.
 */
export class Coverage {
  readonly repositories = new Map<string, Repository>();
  private readonly ignoreFiles: Map<string, string>;
  private readonly excludes: Map<string, string>;
  private readonly caseless: Set<string>;
  private readonly scope: Scope;

  constructor(
    private readonly root: string,
    private readonly listed: Pattern[],
    private readonly base?: { policy: Policy; tree: string; folders: Folders },
  ) {
    this.ignoreFiles = new Map(base?.policy.ignoreFiles);
    this.excludes = new Map(base?.policy.excludes);
    this.caseless = new Set(base?.policy.caseless);
    this.scope = new Scope(listed);
  }

  get policy(): Policy {
    const caseless = this.caseless.size > 0 ? [...this.caseless] : undefined;
    return {
      ignoreFiles: [...this.ignoreFiles],
      excludes: [...this.excludes],
      caseless,
      listed: this.listed,
    };
  }

  enter(folder: string, names: string[], outer: FolderRules): FolderRules {
    if (folder.endsWith('/.git')) return { rules: IgnoreRules.none, ignored: outer.ignored };
    let { rules, ignored, repository } = outer;
    const git = names.includes('.git') && (!ignored || this.isKept(folder, outer)) && this.open(folder);
    if (git) repository = { folder, git };
    if (!this.base && (git || !folder)) this.excludes.set(folder, git ? git.excludes() : WITHOUT_GIT);
    if (!this.base && git && git.ignoresCase()) this.caseless.add(folder);
    const frozen = this.excludes.get(folder);
    if (frozen !== undefined) {
      // A rule the user has added to their private excludes meanwhile counts too.
      const current = this.base && git ? git.excludes() : frozen;
      const excludes = current === frozen ? frozen : `${frozen}\n${current}`;
      rules = IgnoreRules.forRepository(folder, excludes, { ignoreCase: this.caseless.has(folder) });
      ignored = false;
    }
    if (!this.base && names.includes('.gitignore')) this.ignoreFiles.set(folder, this.readIgnoreFile(folder));
    return { rules: rules.with(folder, this.ignoreFiles.get(folder)), ignored, repository };
  }

  /** Whether an ignored path is taken in all the same. */
  overrules(path: string, isFolder: boolean, place: FolderRules): boolean {
    return this.scope.contains(path) || (isFolder && this.scope.leadsInto(path)) || this.isKept(path, place);
  }

  private isKept(path: string, { repository }: FolderRules): boolean {
    if (this.base) return this.base.folders.lookup(this.base.tree, path) !== undefined;
    return repository?.git.tracks(path.slice(repository.folder ? repository.folder.length + 1 : 0)) ?? false;
  }

  private open(folder: string): Repository | undefined {
    try {
      const git = Repository.open(join(this.root, folder));
      this.repositories.set(folder, git);
      return git;
    } catch (error) {
      // A nested `.git` that git cannot read is covered as plain files, and a task that broke a
      // repository must not thereby stop its own rollback.
      if (folder || this.base) return undefined;
      throw error;
    }
  }

  private readIgnoreFile(folder: string): string {
    try {
      return readFileSync(onDisk(this.root, childOf(folder, '.gitignore')), 'utf8');
    } catch (error) {
      if (hasCode(error, 'ENOENT', 'EISDIR', 'ELOOP')) return '';
      throw error;
    }
  }
}
