import { z } from 'zod';
import { defaultBaseOf, findBase, readAtBase } from '#checks';
import { configuration, InputError, parseJson, refuseProblems, validate } from '#config';
import { Scope, toPatterns } from '#core';
import { CONFIG_FILE, treePath, withoutBom, type WorkspacePaths } from '#disk';
import { type Finding, type FindingKind, isFindingKind, isSnapshot } from '#guard';

/** A glob allows everything in its files. A kind is allowed everywhere, or `in` some globs. */
export type Allow = string | { kind: FindingKind; in?: string | string[] };

/** Its globs start at `folder`, a path of the tree. */
interface AllowList {
  allow: readonly Allow[];
  folder: string;
  /** Why it could not be read. */
  fault?: string;
}

interface Allowance {
  kind?: FindingKind;
  globs?: string[];
  scope?: Scope;
}

export class Allowances {
  private readonly allowances: Allowance[];

  constructor(...lists: AllowList[]) {
    this.allowances = lists.flatMap(({ allow, folder }) => {
      const toPlace = (globs: string[]) => ({ globs, scope: new Scope(toPatterns(folder, globs)) });
      const kinds = allow.flatMap((given): Allowance | [] => {
        if (typeof given === 'string') return isFindingKind(given) ? { kind: given } : [];
        return { kind: given.kind, ...(given.in !== undefined && toPlace([given.in].flat())) };
      });
      const globs = allow
        .filter((given) => typeof given === 'string')
        .filter((given) => !isFindingKind(given));
      return globs.length > 0 ? [...kinds, toPlace(globs)] : kinds;
    });
  }

  get isEmpty(): boolean {
    return this.allowances.length === 0;
  }

  coversAll(path: string): boolean {
    return this.allowances.some(({ kind, scope }) => kind === undefined && scope?.contains(path));
  }

  covers({ path, kind }: Pick<Finding, 'path' | 'kind'>): boolean {
    // An inline snapshot is what an assertion expects.
    const kinds = [
      undefined,
      kind,
      ...(kind === 'snapshot' && /\.[cm]?[jt]sx?$/.test(path) && !isSnapshot(path) ? ['expectation'] : []),
    ];
    return this.allowances.some(
      (allowed) => kinds.includes(allowed.kind) && (allowed.scope?.contains(path) ?? true),
    );
  }

  describe(): string[] {
    return this.allowances.map(({ kind, globs }) =>
      [kind ? `edits of the kind "${kind}"` : 'any edit', globs?.join(', ')].filter(Boolean).join(' in '),
    );
  }
}

/** The team's own list. It is read from the commit that the branch left, so that a branch cannot allow itself. */
export function readStandingAllow(
  { root, workspace }: Pick<WorkspacePaths, 'root' | 'workspace'>,
  base?: string,
): AllowList {
  const folder = treePath(root, workspace) ?? '';
  const commit = findTrustedBase(workspace, base);
  const text = commit && readAtBase(workspace, commit, CONFIG_FILE);
  if (!text?.includes('allow')) return { allow: [], folder };
  const { standingAllow } = configuration();
  try {
    const document = parseJson(withoutBom(text), CONFIG_FILE);
    const { value, problems = [] } = validate(z.object({ allow: standingAllow.default([]) }), document.data);
    refuseProblems(document, problems);
    return { allow: value?.allow ?? [], folder };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // The branch may be the one that mends the file.
    return { allow: [], folder, fault: `The base branch's "allow" does not count: ${error.message}` };
  }
}

/** The branch may have named another base in `nx.json`. Then the one that the trunk names counts. */
function findTrustedBase(workspace: string, given: string | undefined): string | undefined {
  const ref = defaultBaseOf(workspace);
  if (ref === 'main' || process.env.NX_BASE) return given ?? findBase(workspace, ref);
  const byDefault = findBase(workspace, ref);
  if (given !== undefined && given !== byDefault) return given;
  const trunk = ['origin/HEAD', 'main', 'master'].map((name) => findBase(workspace, name)).find(Boolean);
  const named =
    trunk && /"defaultBase"\s*:\s*"([^"]+)"/.exec(readAtBase(workspace, trunk, 'nx.json') ?? '')?.[1];
  return trunk === undefined || named === ref ? byDefault : trunk;
}
