// One file with some of its uses carried through.
import { findWords, type Source, type Span, splice, stringOf, type SyntaxNode } from '#syntax';
import type { Use } from '../callers/use';
import type { Refactoring } from '../model/change';
import { isMock, readCalledName } from '../code/nodes';
import { addAwait, makeAsync } from '../edits/awaits';
import { rebind, type RoutedUse } from '../edits/bindings';
import { CallEditor } from '../edits/calls';
import type { Edit } from '../edits/edit';
import { type BindingChange, editImports, replaceSpecifier } from '../edits/import-statements';
import { mendOwnPaths } from '../edits/moved-file';
import { renameKey } from '../edits/names';
import { findProjectFolder, type Workspace } from '../model/workspace';
import { findModule, type Routes } from './routes';

export interface FileWork {
  source: Source;
  uses: Use[];
  /** Set if the file itself has moved. */
  move?: Refactoring;
}

export interface EditedFile {
  text: string;
  /** Each with where it stands in the new text. */
  edits: (Edit & { placed: Span })[];
  /** The uses whose edits need a reader, even if their change is proved. */
  unsure: Use[];
  /** The uses for which no edit is safe. */
  left: Use[];
}

export function editFile({ source, uses, move }: FileWork, routes: Routes, workspace: Workspace): EditedFile {
  const home = findProjectFolder(source.path, workspace);
  const routed = uses.flatMap((use): RoutedUse[] => {
    const route = routes.get(use);
    const isHandedOn = home === findProjectFolder(use.change.before.path, workspace);
    return typeof route === 'object' ? [{ ...use, route, isHandedOn }] : [];
  });
  const imports = routed.filter(({ kind }) => kind === 'import');
  const calls = new CallEditor(source, new Set(imports.map(({ node }) => node.text)));
  const bindings: BindingChange[] = [];

  const editUse = (use: Use): Edit[] | undefined => {
    const { node, change, kind } = use;
    if (kind === 'untyped') return undefined;
    if (kind === 'await') return addAwait(use);
    if (kind === 'async') return makeAsync(use);
    if (kind === 'member') return renameKey(node, change.after.name, change);
    if (kind !== 'import' && kind !== 'module') return change.call && calls.edit(use, change.call);
    const found = routed.find((candidate) => candidate.node === node && candidate.change === change);
    // The names of a file that has gone behind another project's entry find their own ways.
    const hasRoutedNames = kind === 'module' && imports.some((name) => node.parent?.contains(name.node));
    if (!found) return routes.get(use) === 'as-it-is' || hasRoutedNames ? [] : undefined;
    if (kind === 'module')
      return [node, ...listMocks(node)].map((specifier) =>
        replaceSpecifier(specifier, String(found.route.from), change),
      );
    const rebinding = rebind(found, imports);
    bindings.push(...(rebinding?.bindings ?? []));
    return rebinding?.edits;
  };
  const editsByUse = uses.map((use) => ({ use, edits: editUse(use) }));
  const edits = [
    ...editsByUse.flatMap((edited) => edited.edits ?? []),
    ...editImports(source, bindings, listModules(uses, routes)),
    ...(move ? mendOwnPaths(source, move, workspace) : []),
  ];
  const { text, placed } = splice(source, edits);
  const isMade = (edit: Edit) =>
    placed.has(edit) ||
    edits.some((outer) => placed.has(outer) && outer.start <= edit.start && edit.end <= outer.end);
  return {
    text,
    edits: edits.flatMap((edit) =>
      [placed.get(edit)].flatMap((span) => (span ? { ...edit, placed: span } : [])),
    ),
    unsure: editsByUse
      .filter(({ use, edits: made }) => use.isUnsure || made?.some(({ isAwkward }) => isAwkward))
      .map(({ use }) => use),
    left: [
      ...editsByUse.filter((edited) => !edited.edits?.every(isMade)).map(({ use }) => use),
      ...imports.flatMap(listLeftMocks),
    ],
  };
}

/** The specifiers of moved files, each with its new text. */
export function listModules(uses: Iterable<Use>, routes: Routes): Map<SyntaxNode, string> {
  const modules = new Map<SyntaxNode, string>();
  for (const use of uses) {
    const route = routes.get(use);
    if (use.kind === 'module' && typeof route === 'object') modules.set(use.node, String(route.from));
  }
  return modules;
}

/** A mock of the module that a name has left may or may not be meant for that name. */
function listLeftMocks({ node, change, route }: RoutedUse): Use[] {
  const specifier = route.from === undefined ? undefined : findModule(node);
  const isLoad = ({ parent }: SyntaxNode) =>
    parent?.parent && readCalledName(parent.parent)?.endsWith('Actual');
  const mocks = specifier ? listMocks(specifier).filter((mock) => !isLoad(mock)) : [];
  return mocks.map((mock) => ({ change, node: mock, kind: 'untyped' }));
}

/** `jest.mock('./cart')` and its like, beside an import of the same module. */
function listMocks(specifier: SyntaxNode): SyntaxNode[] {
  const strings = findWords(specifier.source, stringOf(specifier) ?? '').flatMap(
    ({ parent }) => parent ?? [],
  );
  return strings.filter(({ parent }) => parent?.kind === 'arguments' && isMock(parent.parent));
}
