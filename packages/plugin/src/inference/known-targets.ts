import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { TargetConfiguration } from '@nx/devkit';
import { version } from '#config';
import { isFolder, readFileText, replaceFile, sha256 } from '#disk';

export interface Inferred {
  targets: Record<string, TargetConfiguration>;
  /** Every file, there or not, that the targets follow from. Absent if they must be inferred again next time. */
  restsOn?: string[];
}

type Stored = Record<string, { targets: Inferred['targets']; hashes: Record<string, string> }>;

/**
 * Spares each Nx command from loading every workflow again, which for a TypeScript one means running the
 * user's code and all that it imports.
 */
export class KnownTargets {
  private readonly file: string;
  private readonly known: Stored;
  private readonly used: Stored = {};
  private readonly hashes = new Map<string, string>();

  constructor(private readonly workspaceRoot: string) {
    const folder = resolve(workspaceRoot, process.env.NX_WORKSPACE_DATA_DIRECTORY ?? '.nx/workspace-data');
    this.file = join(folder, 'nx-knack-targets.json');
    this.known = attempt(() => JSON.parse(readFileText(this.file)) as Stored) ?? {};
  }

  async get(question: unknown, infer: () => Promise<Inferred>): Promise<Inferred['targets']> {
    const key = JSON.stringify([version(), question]);
    const known = this.known[key];
    if (known && Object.entries(known.hashes).every(([file, hash]) => this.hashOf(file) === hash)) {
      return (this.used[key] = known).targets;
    }
    const { targets, restsOn } = await infer();
    if (restsOn)
      this.used[key] = {
        targets,
        hashes: Object.fromEntries(restsOn.map((file) => [file, this.hashOf(file)])),
      };
    return targets;
  }

  save(): void {
    const keys = new Set([...Object.keys(this.known), ...Object.keys(this.used)]);
    if ([...keys].some((key) => this.used[key] !== this.known[key]))
      attempt(() => replaceFile(this.file, JSON.stringify(this.used), { durable: false }));
  }

  private hashOf(file: string): string {
    const path = resolve(this.workspaceRoot, file);
    const read = () => (isFolder(path) ? 'folder' : sha256(readFileSync(path)));
    const hash = this.hashes.get(file) ?? attempt(read) ?? '';
    this.hashes.set(file, hash);
    return hash;
  }
}

/** This is only a saving: what cannot be read or written is inferred again. */
function attempt<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}
