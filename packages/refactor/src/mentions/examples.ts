// An example that imports a changed symbol is edited as a caller is.
import { findWords, importsOf, listUses, type Source, stringOf, type SyntaxNode } from '#syntax';
import { isTakenFromModule } from '../callers/searches';
import type { Use } from '../callers/use';
import { findAccess } from '../code/nodes';
import { type Edit, replace, type Route } from '../edits/edit';
import { renameVariable } from '../edits/names';
import { findProjectFolder, type Workspace } from '../model/workspace';
import { listWays } from '../modules/specifiers';
import { editFile } from '../plan/edit-file';
import { findModule, type Routes } from '../plan/routes';
import type { FindRoute, Mention } from './mention';
import type { Example, Page } from './page';
import { readStem } from './paths';
import type { Subject } from './subject';

const DESTRUCTURED = 'shorthand_property_identifier_pattern';

export function mendExample(
  { source, start }: Example,
  page: Page,
  {
    subjects,
    findRoute,
    workspace,
  }: { subjects: readonly Subject[]; findRoute: FindRoute; workspace: Workspace },
): Mention[] {
  if (!source) return [];
  const routes: Routes = new Map();
  const left: Mention[] = [];
  const required: Edit[] = [];
  for (const subject of subjects)
    for (const { node, specifier } of listImports(source, subject, page.path)) {
      const { change } = subject;
      const route = chooseRoute(subject, { source, specifier, findRoute, workspace });
      if (node.kind === DESTRUCTURED && typeof route === 'object' && !route.from) {
        // A caller would keep its variable's name, but a reader is to learn the new one.
        const renamed = listUses(node).map((use) => renameVariable(use, route.name, change));
        required.push(replace(node, change, route.name), ...renamed);
      } else if (route) routes.set({ change, node, kind: 'import' } satisfies Use, route);
      else left.push({ change, start: start + node.start, end: start + node.end });
    }
  const uses = [...routes.keys()].filter((use) => routes.get(use) !== 'as-it-is');
  const edited = editFile({ source, uses }, routes, workspace);
  const edits = [...required, ...edited.edits].map((edit) => {
    // A new line of the example needs the signs of its comment or its quotation.
    const lineStart = page.text.lastIndexOf('\n', start + edit.start - 1) + 1;
    const margin = page.text.slice(lineStart, lineStart + page.prose.slice(lineStart).search(/\S|\n/));
    const written = edit.pieces.map((piece) =>
      typeof piece === 'string' ? piece : source.text.slice(piece.start, piece.end),
    );
    const text = written
      .join('')
      .replace(/\n[ \t]*/g, (indent) => `\n${margin}${indent.slice(margin.length + 1)}`);
    return { change: edit.change, start: start + edit.start, end: start + edit.end, text };
  });
  return [
    ...edits,
    ...left,
    ...edited.left.map(({ change, node }) => ({ change, start: start + node.start, end: start + node.end })),
  ];
}

/** Where the example takes the symbol from its module: in an import or a `require`, or from a namespace. */
function listImports(
  source: Source,
  subject: Subject,
  holder: string,
): { node: SyntaxNode; specifier: string }[] {
  // A call that needs other arguments is listed, and keeps its old name until it has them.
  if (subject.change.type !== 'export' || subject.change.call || importsOf(source).length === 0) return [];
  return findWords(source, subject.name)
    .filter(
      (node) =>
        (isTakenFromModule(node) && node.parent?.kind !== 'import_clause') ||
        findAccess(node) !== node ||
        (node.kind === DESTRUCTURED && node.parent?.parent?.kind === 'variable_declarator'),
    )
    .flatMap((node) => {
      const specifier = stringOf(findModule(node));
      const isOurs =
        specifier !== undefined &&
        (subject.isImportedBy(specifier, holder) ?? (subject.isDistinctive && subject.isUnique));
      return isOurs ? { node, specifier } : [];
    });
}

function chooseRoute(
  { change, isRenamed }: Subject,
  {
    source,
    specifier,
    findRoute,
    workspace,
  }: { source: Source; specifier: string; findRoute: FindRoute; workspace: Workspace },
): Route | 'as-it-is' | undefined {
  const { before, after } = change;
  const leavesProject =
    findProjectFolder(before.path, workspace) !== findProjectFolder(after.path, workspace);
  const namesFile =
    readStem(specifier) === readStem(before.path) && specifier.replace(/^@[^/]+\//, '').includes('/');
  const isInPlace = before.path === after.path || !(leavesProject || namesFile);
  const [way, rival] = isInPlace
    ? []
    : listWays({ source, written: specifier, from: before.path, to: after.path }, workspace);
  const onlyWay = leavesProject && !rival ? way?.specifier : undefined;
  const from = findRoute(change, specifier) ?? (isInPlace ? specifier : onlyWay);
  if (from === undefined || after.name === 'default') return undefined;
  return from === specifier && !isRenamed
    ? 'as-it-is'
    : { name: after.name, from: from === specifier ? undefined : from };
}
