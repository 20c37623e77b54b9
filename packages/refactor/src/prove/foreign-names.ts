// `Math.floor` to `Math.ceil` is no rename, even beside a function of the library that went from `floor` to `ceil`.
import { findWords, isVariable, type SyntaxNode } from '#syntax';
import { View } from '../callers/view';
import { withQuotes } from '../code/nodes';
import type { Match } from '../compare/match';
import type { Workspace } from '../model/workspace';

/** The keys in the old code that have a renamed symbol's name, and are declared in a file that has not changed. */
export async function findForeignNames(
  names: string[],
  match: Match,
  workspace: Workspace,
): Promise<Set<SyntaxNode>> {
  // With no caller left to edit, nothing depends on the proof.
  if (!workspace.search(names).some(workspace.mayWrite)) return new Set();
  const files = [...match.files.before].map(([path, { source }]) => {
    const keptLines = new Set(workspace.changed.get(path)?.after?.split(/\r?\n/));
    const lines = source.text.split(/\r?\n/);
    const isAsked = (node: SyntaxNode) =>
      !keptLines.has(lines[node.line - 1] ?? '') && (!isVariable(node) || node.kind.startsWith('shorthand'));
    return { path, nodes: names.flatMap((name) => findWords(source, name)).filter(isAsked) };
  });
  const view = new View(workspace);
  const questions = files.map(({ path, nodes }) => ({
    path,
    names: nodes.map(({ start }) => ({ offset: start, isKey: true })),
  }));
  const answers = await view.resolve(questions, view.layBack());
  const foreign = files.flatMap(({ path, nodes }) =>
    nodes.filter((_, index) =>
      answers.get(path)?.[index]?.roots.some((root) => !workspace.changed.has(root.path)),
    ),
  );
  return new Set(foreign.map(withQuotes));
}
