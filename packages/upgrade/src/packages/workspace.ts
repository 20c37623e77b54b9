// The packages of the workspace that a repair works in.
import { join } from 'node:path';
import {
  type Dependency,
  type Installation,
  installationAt,
  listDependencies,
  listMembers,
  npmAt,
  type Reader,
  readerOf,
  readLock,
  SETTINGS_FILES,
} from '#checks';
import { isFile } from '#disk';
import type { RepairStep } from '#repair';

/** Its paths start at the installation's folder. */
export class Packages {
  readonly installation: Installation;
  readonly read: Reader;
  readonly members: string[];

  constructor({ workspace, tree }: RepairStep) {
    this.installation = installationAt(workspace, tree.root) ?? npmAt(workspace);
    this.read = readerOf(this.installation);
    this.members = listMembers(this.installation);
  }

  get folder(): string {
    return this.installation.folder;
  }

  /** The files that may name a version. */
  listManifests(): string[] {
    return [...this.members, ...SETTINGS_FILES].filter((path) => isFile(join(this.folder, path)));
  }

  listDependencies(read = this.read, lock = readLock(this.installation, read)): Dependency[] {
    return listDependencies(this.members, read, lock);
  }
}
