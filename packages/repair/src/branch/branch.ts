import { posix } from 'node:path';
import { changedFrom, readAtBase, subjectsOf } from '#checks';
import { treePath } from '#disk';
import type { RepairStep } from '../step';

export interface BranchFile {
  /** From the workspace's root. */
  path: string;
  atBase?: string;
  /** As the run found it. */
  atStart?: string;
}

/** What the branch had changed when the run began. Files are read as they are asked for. */
export class Branch {
  readonly paths: ReadonlySet<string>;
  private readonly files = new Map<string, BranchFile>();
  private readonly top: string;

  constructor(
    private readonly base: string,
    private readonly step: RepairStep,
  ) {
    this.top = treePath(step.tree.root, step.workspace) ?? '';
    this.paths = new Set(changedFrom(step.workspace, base).paths);
  }

  read(path: string): BranchFile {
    const { tree, workspace } = this.step;
    let file = this.files.get(path);
    if (!file) {
      const atStart = tree.text(tree.entryAtStart(posix.join(this.top, path)));
      file = {
        path,
        atBase: readAtBase(workspace, this.base, path),
        atStart: atStart?.includes('\0') ? undefined : atStart,
      };
      this.files.set(path, file);
    }
    return file;
  }

  subjectsOf(paths: readonly string[]): string[] {
    return paths.length > 0 ? subjectsOf(this.step.workspace, this.base, paths) : [];
  }
}
