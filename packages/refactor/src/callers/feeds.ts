// A caller may have been updated without a touch to its call, as `const [a, b] = range` becomes `const [b, a] = range`.
import { findBinding, findWords, isCall, keyOf, parseCode, type Source, type SyntaxNode } from '#syntax';
import { findCall } from '../code/nodes';
import type { Rename } from '../code/renames';
import { matchWord } from '../code/words';
import type { Workspace } from '../model/workspace';

const MOST_FOLLOWED = 30;

type Role = 'declaration' | 'call';

export class Feeds {
  private readonly verdicts = new Map<string, boolean>();

  constructor(
    private readonly workspace: Workspace,
    private readonly renames: readonly Rename[],
  ) {}

  /**
   * Whether the branch has changed what a call's arguments come from: a declaration in its file, the declaration of
   * an import, or a call of the function around it.
   */
  haveChanged(call: SyntaxNode, base: Source): boolean {
    const oldCode = base === call.source ? undefined : this.normalise(base.text);
    const given = call.field('arguments');
    const feeds = new Set(listFeeds(given));
    for (const feed of feeds) {
      if (oldCode?.includes(this.normalise(feed.text)) === false) return true;
      if (feeds.size < MOST_FOLLOWED) for (const further of listFeeds(feed)) feeds.add(further);
    }
    return (
      [given, ...feeds].flatMap(listImported).some((name) => this.hasLost('declaration', name)) ||
      [...feeds].flatMap(listReceivers).some((name) => this.hasLost('call', name))
    );
  }

  /** Whether the base has a declaration or a call of this name that is gone, other than by a refactoring. */
  private hasLost(role: Role, name: string): boolean {
    if (this.renames.some(({ from }) => from === name)) return false;
    const key = `${role} ${name}`;
    const verdict =
      this.verdicts.get(key) ??
      [...this.workspace.changed.values()].some(({ path, before, after, installed }) => {
        const source = !installed && after && before?.includes(name) ? parseCode(path, before) : undefined;
        const found = source ? findWords(source, name).flatMap((word) => findAs(role, word) ?? []) : [];
        const newCode = after && found.length > 0 ? this.normalise(after) : undefined;
        return found.some(({ text }) => !newCode?.includes(this.normalise(text)));
      });
    this.verdicts.set(key, verdict);
    return verdict;
  }

  private normalise(code: string): string {
    return keyOf(
      this.renames.reduce((text, { from, to }) => text.replace(matchWord(to, 'g'), () => from), code),
    );
  }
}

function findAs(role: Role, word: SyntaxNode): SyntaxNode | undefined {
  if (role === 'call') return findCall(word);
  return word.parent?.field('name') === word ? word.parent : undefined;
}

function listImported(code: SyntaxNode | undefined): string[] {
  return (code?.findAll('identifier') ?? []).flatMap((name) => {
    const holder = findBinding(name.text, name)?.parent;
    if (holder?.kind === 'namespace_import') return name.parent?.field('property')?.text ?? [];
    return holder?.kind.startsWith('import_') ? (holder.named[0]?.text ?? []) : [];
  });
}

/** The name by which the function with these parameters is called. */
function listReceivers({ kind, parent }: SyntaxNode): string[] {
  const name =
    kind === 'formal_parameters' ? (parent?.field('name') ?? parent?.parent?.field('name')) : undefined;
  return name ? [name.text] : [];
}

/** The declarations of the variables in some code. A callback's parameters come from what it is called on. */
function listFeeds(code: SyntaxNode | undefined): SyntaxNode[] {
  return (code?.findAll('identifier') ?? []).flatMap((name) => {
    const declaration = findBinding(name.text, name)?.ancestors.find(
      ({ kind }) => !/_(pattern|parameter)$/.test(kind),
    );
    if (declaration?.kind === 'variable_declarator') return declaration;
    if (declaration?.kind === 'for_in_statement')
      return ['left', 'right'].flatMap((side) => declaration.field(side) ?? []);
    const taker = declaration?.kind === 'formal_parameters' ? declaration.parent?.parent?.parent : undefined;
    const callee = taker && isCall(taker) ? taker.named.slice(0, 1) : [];
    return declaration?.kind === 'formal_parameters' ? [declaration, ...callee] : [];
  });
}
