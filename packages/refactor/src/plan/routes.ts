// Asks the new program by which specifier and name each import now gets its symbol.
import { posix } from 'node:path';
import { groupBy } from '#disk';
import { findBinding, importsOf, stringOf, type SyntaxNode } from '#syntax';
import type { Meaning, ProgramScope } from '#types';
import { isDeclaredAt } from '../callers/meanings';
import { appendProbes, type Probe } from '../callers/probes';
import { findSpecifier } from '../callers/searches';
import type { Use } from '../callers/use';
import type { View } from '../callers/view';
import { findLoad } from '../code/loads';
import { findAccess, findPatternDeclarator, findStatement } from '../code/nodes';
import type { Route } from '../edits/edit';
import { isRelative, listWays, toRelative, toRuntimePath } from '../modules/specifiers';
import { findProjectFolder, type Workspace } from '../model/workspace';

/** A way that an import might take. With no `route`, it is the way that it has. */
interface Option extends Probe {
  route?: Route;
}

/** By use: its new route, `as-it-is` if it needs none, and nothing if none was found. */
export type Routes = Map<Use, Route | 'as-it-is' | undefined>;

interface Probing {
  texts: ReadonlyMap<string, string>;
  modules: ReadonlyMap<SyntaxNode, string>;
  scope: ProgramScope;
}

export class Router {
  constructor(
    private readonly view: View,
    private readonly workspace: Workspace,
  ) {}

  /** `texts` has the files as earlier routes leave them, and `modules` the specifiers that those have replaced. */
  async route(
    uses: readonly Use[],
    texts: ReadonlyMap<string, string>,
    modules: ReadonlyMap<SyntaxNode, string>,
  ): Promise<Routes> {
    const scope = this.view.chooseScope(uses.map(({ change }) => change));
    const routes = await this.probe(uses, { texts, modules, scope });
    // A name may now be handed on from a package.
    const lost = scope === 'whole' ? [] : uses.filter((use) => !routes.get(use));
    return new Map([...routes, ...(await this.probe(lost, { texts, modules, scope: 'whole' }))]);
  }

  private async probe(uses: readonly Use[], { texts, modules, scope }: Probing): Promise<Routes> {
    const options = new Map(uses.map((use) => [use, this.listOptions(use, modules)]));
    // The files of one project see the same, so one of them asks for all.
    const getKey = ({ node: { source } }: Use, { specifier, name }: Option) =>
      JSON.stringify([
        findProjectFolder(source.path, this.workspace),
        isRelative(specifier) ? posix.join(source.path, '..', specifier) : specifier,
        name,
      ]);
    const probes = [...options].flatMap(([use, ofUse]) =>
      ofUse.map((option) => ({ use, option, key: getKey(use, option) })),
    );
    const distinct = [...groupBy(probes, ({ key }) => key).values()].map(([first]) => first);
    const hosts = [...groupBy(distinct, ({ use }) => use.node.source)].map(([{ path, text }, hosted]) => ({
      path,
      hosted,
      ...appendProbes(
        path,
        texts.get(path) ?? text,
        hosted.map(({ option }) => option),
      ),
    }));
    const probed = hosts.map(({ path, text }): [string, string] => [path, text]);
    const answers =
      hosts.length > 0
        ? await this.view.resolve(hosts, this.view.layOver([...texts, ...probed]), scope)
        : undefined;
    const meanings = new Map(
      hosts.flatMap(({ path, hosted }) =>
        hosted.map(({ key }, index) => [key, answers?.get(path)?.[index]] as const),
      ),
    );

    return new Map(
      [...options].map(([use, ofUse]) => {
        const option = ofUse.find((candidate) =>
          this.leadsToSymbol(meanings.get(getKey(use, candidate)), candidate, use),
        );
        return [use, option && (option.route ?? 'as-it-is')];
      }),
    );
  }

  private listOptions({ change, node, kind }: Use, modules: ReadonlyMap<SyntaxNode, string>): Option[] {
    const { before, after, isDeprecation } = change;
    const { source } = node;
    const toPath = (file: string) => toRuntimePath(toRelative(source.path, file));
    const specifier = kind === 'module' ? node : findModule(node);
    const written = specifier && stringOf(specifier);
    const present =
      (specifier && modules.has(specifier) ? toPath(after.path) : written) ?? toPath(before.path);
    const [oldName, name] = kind === 'module' ? [] : [before.name, after.name];
    const isOwnFile = source.path === before.path && !specifier;
    const isMovable = written !== undefined || isOwnFile;
    const ways =
      isMovable && source.path !== after.path
        ? listWays({ source, written, from: before.path, to: after.path }, this.workspace)
        : [];
    return [
      ...(isDeprecation || isOwnFile ? [] : [{ specifier: present, name: oldName }]),
      ...(name === oldName ? [] : [{ specifier: present, name, route: { name: after.name } }]),
      ...ways
        .filter((way) => way.specifier !== written)
        .map((way) => ({
          specifier: way.file ? toPath(way.file) : way.specifier,
          name,
          route: { from: way.specifier, name: after.name },
        })),
    ];
  }

  private leadsToSymbol(meaning: Meaning | undefined, { name, route }: Option, { change }: Use): boolean {
    const { steps = [], roots = [] } = meaning ?? {};
    if (steps.some((place) => isDeclaredAt(change.after, place))) return true;
    if (name === undefined) return !route && roots.length > 0;
    // A package may declare a symbol once for each format. A module may pass for its own default export.
    const isInstalled = this.workspace.changed.get(change.after.path)?.installed !== undefined;
    const isSymbol = roots.some(({ start }) => start !== undefined);
    return isSymbol && (route ? isInstalled : name !== 'default' || change.after.name === 'default');
  }
}

/** The specifier of the module that a name is taken from, if the file says. */
export function findModule(name: SyntaxNode): SyntaxNode | undefined {
  const specifier = findStatement(name).field('source') ?? findLoad(name)?.specifier;
  if (specifier) return specifier;
  const access = findAccess(name);
  const holder = access === name ? findPatternDeclarator(name)?.field('value') : access.named[0];
  const binding = holder?.kind === 'identifier' ? findBinding(holder.text, holder) : undefined;
  const isOfNamespace = ({ node, bindings }: ReturnType<typeof importsOf>[number]) =>
    binding
      ? bindings.some(({ local, imported }) => imported === '*' && local === binding.text)
      : holder?.contains(node);
  const loader = importsOf(name.source).find(isOfNamespace)?.node;
  return loader && findSpecifier(loader);
}
