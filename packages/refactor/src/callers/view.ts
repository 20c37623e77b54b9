// The workspace as the compiler is to see it for some questions: as it is, or with files of the base laid over it.
import { join, relative } from 'node:path';
import { extractScripts, isComponent } from '#syntax';
import type { Meaning, NameRequest, Place, ProgramScope, StandIn } from '#types';
import type { Refactoring } from '../model/change';
import { pointAtSources } from '../modules/packages';
import { readSide, type Side, type Workspace } from '../model/workspace';

/** One request has a limit in time, and the files of one project stand together. */
const FILES_A_REQUEST = 250;

interface Question {
  path: string;
  names: NameRequest[];
}

export class View {
  private readonly manifests = new Map<Side, Map<string, string>>();

  constructor(private readonly workspace: Workspace) {}

  /** The files that differ from the base, but for some, as the base has them. */
  layBack(isKept: (path: string) => boolean = () => false): Map<string, string | null> {
    const files = [...this.workspace.changed.values()].filter(({ path }) => !isKept(path));
    return new Map([
      ...files.map(({ path, before }) => [path, before ?? null] as const),
      ...this.readManifests('before'),
    ]);
  }

  /** The files as they are, but for some texts. */
  layOver(texts: Iterable<[string, string]> = []): Map<string, string | null> {
    return new Map([...this.readManifests('after'), ...texts]);
  }

  /** The way to an export of the workspace leads through no installed package. A member's type may. */
  chooseScope(changes: readonly Refactoring[]): ProgramScope {
    const needsPackages = ({ type, before }: Refactoring) =>
      type === 'member' || this.workspace.changed.get(before.path)?.installed !== undefined;
    return changes.some(needsPackages) ? 'whole' : 'workspace';
  }

  /** Places are from the workspace's root. A file that no tsconfig has gets no answer. */
  async resolve(
    questions: readonly Question[],
    texts: ReadonlyMap<string, string | null>,
    scope?: ProgramScope,
  ): Promise<Map<string, Meaning[] | undefined>> {
    const { root, types } = this.workspace;
    const standIns = toStandIns(texts, root);
    const toPlace = (place: Place) => ({
      ...place,
      path: relative(root, place.path)
        .replaceAll('\\', '/')
        .replace(/(?<=\.(vue|svelte))\.script\.tsx?$/, ''),
    });
    const sorted = questions
      .filter(({ names }) => names.length > 0)
      .sort((left, right) => (left.path < right.path ? -1 : 1));
    const answers = new Map<string, Meaning[] | undefined>();
    for (let start = 0; start < sorted.length; start += FILES_A_REQUEST) {
      const batch = sorted.slice(start, start + FILES_A_REQUEST);
      const scripts = batch.map(({ path }) => this.toScript(path, texts));
      const requests = batch.map(({ path, names }, index) => ({
        path: scripts[index]?.path ?? join(root, path),
        names,
      }));
      const meanings = await types.resolveNames(
        requests,
        [...standIns, ...scripts.flatMap((script) => script ?? [])],
        scope,
      );
      for (const [index, { path }] of batch.entries())
        answers.set(
          path,
          meanings[index]?.map(({ steps, roots, hasNeighbour }) => ({
            hasNeighbour,
            steps: steps.map(toPlace),
            roots: roots.map(toPlace),
          })),
        );
    }
    return answers;
  }

  /** The scripts of a Vue or Svelte file stand in as a file beside it, with the same offsets. */
  private toScript(path: string, texts: ReadonlyMap<string, string | null>): StandIn | undefined {
    if (!isComponent(path)) return undefined;
    const { code, extension } = extractScripts(texts.get(path) ?? this.workspace.read(path) ?? '');
    return { path: join(this.workspace.root, `${path}.script${extension}`), text: code };
  }

  private readManifests(side: Side): Map<string, string> {
    const { workspace } = this;
    const paths = [...new Set([...workspace.paths, ...workspace.changed.keys()])].filter(
      (path) => path.endsWith('/package.json') && !workspace.changed.get(path)?.installed,
    );
    const convert = (path: string) => {
      const manifest =
        readSide(path, side, workspace) === undefined ? undefined : pointAtSources(path, side, workspace);
      return manifest ? [[path, JSON.stringify(manifest)] as const] : [];
    };
    const manifests = this.manifests.get(side) ?? new Map(paths.flatMap(convert));
    this.manifests.set(side, manifests);
    return manifests;
  }
}

export function toStandIns(texts: ReadonlyMap<string, string | null>, root: string): StandIn[] {
  return [...texts].map(([path, text]) => ({ path: join(root, path), text }));
}
