// The type declarations of a bumped package's two versions.
import { realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { findInstalled, probePackages } from '#checks';
import { type ChangedFile, listPublicFiles, matchWord } from '#refactor';
import type { RepairStep } from '#repair';
import { type Bump, moduleOf, pickLikeliest } from '../packages/bumps';
import type { Packages } from '../packages/workspace';
import { isOfTypes, readInstalled, type Texts } from './package-text';

export class Versions {
  /** By name and version. */
  private readonly texts = new Map<string, Texts | undefined>();

  /** What has been parsed is remembered by these objects. */
  private readonly files = new Map<string, ChangedFile>();

  constructor(
    private readonly packages: Packages,
    private readonly step: RepairStep,
  ) {}

  /** Before an install: old versions that are still on the disk need not be fetched. */
  keepOld(bumps: readonly Bump[]): void {
    for (const bump of pickLikeliest(bumps)) {
      const installed = findInstalled(bump.key, bump.manifest, this.packages.folder);
      if (installed?.version === bump.from)
        this.texts.set(`${bump.name}@${bump.from}`, readInstalled(installed.folder, isOfTypes));
    }
  }

  /** pnpm links a package only into the members that use it. */
  findFolder({ key, manifest }: Bump): string | undefined {
    return findInstalled(key, manifest, this.packages.folder)?.folder;
  }

  /** What some entries lead to, and the other files that have one of some names which those have lost. */
  async compare(bump: Bump, entries: readonly string[], names: readonly string[]): Promise<ChangedFile[]> {
    const root = this.findFolder(bump);
    if (!root) return [];
    const newFiles = await this.remember(`${bump.name}@${bump.to}`, () => readInstalled(root, isOfTypes));
    const hasTypes = newFiles !== undefined && newFiles.size > 1;
    const oldFiles = hasTypes
      ? await this.remember(`${bump.name}@${bump.from}`, () => this.fetchOld(bump))
      : undefined;
    if (!newFiles || !oldFiles) return [];

    const oldPaths = listPublicFiles(oldFiles, entries);
    const newPaths = listPublicFiles(newFiles, entries);
    const isIn = (name: string, files: Texts, paths: Set<string>) =>
      [...paths].some((path) => matchWord(name).test(files.get(path) ?? ''));
    const lost = names.filter((name) => isIn(name, oldFiles, oldPaths) && !isIn(name, newFiles, newPaths));
    const elsewhere = [...newFiles].flatMap(([path, text]) =>
      text !== oldFiles.get(path) && lost.some((name) => matchWord(name).test(text)) ? path : [],
    );
    for (const path of elsewhere) newPaths.add(path);

    const folder = relative(realpathSync(this.step.workspace), realpathSync(root)).replaceAll('\\', '/');
    return [...new Set([...oldPaths, ...newPaths])].map((path) => {
      const isElsewhere = elsewhere.includes(path);
      const id = [folder, path, oldPaths.has(path), newPaths.has(path), isElsewhere].join();
      const file = this.files.get(id) ?? {
        path: `${folder}/${path}`,
        before: oldPaths.has(path) ? oldFiles.get(path) : undefined,
        after: newPaths.has(path) ? newFiles.get(path) : undefined,
        installed: { name: moduleOf(bump.key), folder, isElsewhere },
      };
      this.files.set(id, file);
      return file;
    });
  }

  private async remember(
    id: string,
    read: () => Texts | Promise<Texts | undefined>,
  ): Promise<Texts | undefined> {
    if (!this.texts.has(id)) this.texts.set(id, await read());
    return this.texts.get(id);
  }

  /** From the user's registry, so that a laptop and CI see the same. Nothing of it is run. */
  private async fetchOld({ name, from }: Bump): Promise<Texts | undefined> {
    const { context, site } = this.step;
    if (!site.installs) return undefined;
    const where = { installation: this.packages.installation, installer: site };
    const { found } = await probePackages({ [name]: from }, where, (installed) =>
      [...installed.values()].map(({ folder }) => readInstalled(folder, isOfTypes)),
    );
    if (!found) context.logger.info(`${name} ${from} could not be fetched, so its types are not compared`);
    return found?.[0];
  }
}
