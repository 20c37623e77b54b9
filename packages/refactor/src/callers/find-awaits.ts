// The calls of a function that has become async. A caller becomes async in turn, if all its own callers can follow.
import { findBinding, isFunction, listUses, type Source, type SyntaxNode } from '#syntax';
import { findCall, hasKeyword, readCalledName } from '../code/nodes';
import type { Declared, Refactoring } from '../model/change';
import type { Workspace } from '../model/workspace';
import { listReferences } from './find-calls';
import { isDeclaredAt } from './meanings';
import { listCandidates } from './searches';
import type { Use } from './use';
import type { View } from './view';

/** Past this many functions, the change is a redesign. */
const MOST_MADE_ASYNC = 100;
const TAKES_PROMISES = /^(then|catch|finally|all|allSettled|race|any)$/;

export class AwaitFinder {
  /** By function: its uses, or nothing if it must stay as it is. */
  private readonly followed = new Map<SyntaxNode, Use[] | undefined>();

  constructor(
    private readonly change: Refactoring,
    private readonly readSource: (path: string) => Source | undefined,
    private readonly view: View,
    private readonly workspace: Workspace,
  ) {}

  async find(): Promise<Use[]> {
    const uses: Use[] = [];
    for (const name of await this.listNames(this.change.after)) {
      const call = findCall(name);
      if (!call || isHandled(call) || this.isWrittenByBranch(call)) continue;
      // A call whose result is not used may well be meant not to wait.
      const followed = call.parent?.kind === 'expression_statement' ? undefined : await this.followCall(call);
      uses.push(...(followed ?? [{ change: this.change, node: call, kind: 'untyped' as const }]));
    }
    return [...new Map(uses.map((use) => [use.node, use])).values()];
  }

  private isWrittenByBranch({ source, line }: SyntaxNode): boolean {
    const changed = this.workspace.changed.get(source.path);
    return (
      changed !== undefined && !changed.before?.includes(source.text.split('\n')[line - 1]?.trim() ?? '')
    );
  }

  private async followCall(call: SyntaxNode): Promise<Use[] | undefined> {
    const host = call.ancestors.find(
      (node) => isFunction(node) || /class_body|formal_parameters/.test(node.kind),
    );
    if (!host || !isFunction(host) || !this.workspace.mayWrite(call.source.path)) return undefined;
    const further = hasKeyword(host, 'async') ? [] : await this.makeAsync(host);
    return further && [{ change: this.change, node: call, kind: 'await' }, ...further];
  }

  private async makeAsync(host: SyntaxNode): Promise<Use[] | undefined> {
    if (this.followed.has(host)) return this.followed.get(host);
    const name = findOwnName(host);
    this.followed.set(host, undefined);
    if (!name || this.followed.size > MOST_MADE_ASYNC) return undefined;

    const uses: Use[] = [{ change: this.change, node: host, kind: 'async' }];
    const declared = { path: host.source.path, name: name.text, starts: [name.start], text: '' };
    for (const use of await this.listNames(declared)) {
      const call = findCall(use);
      const further = call && (isHandled(call) ? [] : await this.followCall(call));
      if (!further) return undefined;
      uses.push(...further);
    }
    this.followed.set(host, uses);
    return uses;
  }

  /** Each use of a function in the code as it is now. One that the compiler cannot tell of counts. */
  private async listNames(declared: Declared): Promise<SyntaxNode[]> {
    const { workspace, view } = this;
    const isMember = declared.owner !== undefined;
    const search = {
      change: { ...this.change, type: isMember ? 'member' : 'export' } as const,
      name: declared.name,
      texts: [declared.name],
    };
    const files = workspace.search(search.texts).flatMap((path) => {
      const source = this.readSource(path);
      return source
        ? { path, nodes: listCandidates(search, source, workspace.mayUse(path, declared.path)) }
        : [];
    });
    const questions = files.map(({ path, nodes }) => ({
      path,
      names: nodes.map(({ start }) => ({ offset: start })),
    }));
    const answers = await view.resolve(questions, view.layOver());
    const foreign = files.flatMap(({ path, nodes }) =>
      nodes.filter((_, index) => {
        const steps = answers.get(path)?.[index]?.steps;
        return steps ? steps.some((place) => isDeclaredAt(declared, place)) : declared !== this.change.after;
      }),
    );
    const home = isMember ? undefined : this.readSource(declared.path);
    const local = declared.starts.flatMap((start) => (home ? listUses(home.leafAt(start)) : []));
    return [...foreign.flatMap(listReferences), ...local];
  }
}

/** That of a function at the top of a file. A method or a callback has callers that expect it as it is. */
function findOwnName(host: SyntaxNode): SyntaxNode | undefined {
  const declaration = host.kind === 'arrow_function' ? host.parent : host;
  const isPlain =
    /^(function_declaration|variable_declarator)$/.test(declaration?.kind ?? '') &&
    !declaration?.field('type');
  const holders = declaration?.ancestors ?? [];
  const isAtTop = holders.every(
    (node) =>
      /^(program|export_statement|lexical_declaration)$/.test(node.kind) && !hasKeyword(node, 'default'),
  );
  const isGuard = /^(type_predicate|asserts)/.test(host.field('return_type')?.kind ?? '');
  return isPlain && isAtTop && !isGuard ? declaration?.field('name') : undefined;
}

/** The code around it treats the value as a promise already, or only hands it on. */
function isHandled(value: SyntaxNode): boolean {
  const holder = value.ancestors.find(({ kind }) => !/^(parenthesized_expression|array)$/.test(kind));
  if (holder?.kind === 'variable_declarator') {
    const name = holder.field('name');
    const binding = name?.kind === 'identifier' ? findBinding(name.text, name) : undefined;
    const uses = binding ? listUses(binding) : [];
    const isAwaited = uses.some(({ parent }) => parent?.kind === 'await_expression');
    const mayHoldPromise = /^$|Promise/.test(holder.field('type')?.text ?? '');
    return mayHoldPromise && uses.length > 0 && (isAwaited || uses.every(isHandled));
  }
  if (holder?.kind === 'return_statement' || holder?.kind === 'arrow_function') {
    const host = [holder, ...holder.ancestors].find(isFunction);
    return (
      host !== undefined &&
      (hasKeyword(host, 'async') || /^$|Promise/.test(host.field('return_type')?.text ?? ''))
    );
  }
  const taker =
    holder?.kind === 'arguments' && holder.parent
      ? readCalledName(holder.parent)
      : holder?.field('property')?.text;
  return /^(await|void)$/.test(holder?.children[0]?.kind ?? '') || TAKES_PROMISES.test(taker ?? '');
}
