// The edits that carry some refactorings to their callers, in two grades.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { canWriteBack, groupBy } from '#disk';
import { parseCode, type Span, type SyntaxNode } from '#syntax';
import { findUses } from '../callers/find-uses';
import { findInTemplates } from '../callers/untyped';
import type { LeftPlace, Use } from '../callers/use';
import { View } from '../callers/view';
import type { Refactoring } from '../model/change';
import { findStatement } from '../code/nodes';
import { addDependencies } from '../edits/dependencies';
import type { Workspace } from '../model/workspace';
import { type EditedFile, editFile, type FileWork } from './edit-file';
import { routeImports } from './route-imports';
import { Router, type Routes } from './routes';

export interface Grade {
  text: string;
  /** Where each edit stands in that text. A mention is in a comment or a document. */
  edits: (Span & { change: Refactoring; isMention?: boolean })[];
}

export interface PlannedFile {
  path: string;
  original: string;
  /** With the edits that are proved, and then with the drafts as well. */
  proved: Grade;
  drafted: Grade;
}

/** The lines, counted from 1, of a statement that uses a changed symbol. */
export interface UsingStatement {
  change: Refactoring;
  path: string;
  line: number;
  first: number;
  last: number;
}

export interface Plan {
  /** Those that were wanted, and the ways that their callers now take. */
  changes: Refactoring[];
  routes: Routes;
  files: PlannedFile[];
  statements: UsingStatement[];
  left: LeftPlace[];
}

/** `isWanted` hears of each change with the files that use it. */
export async function planEdits(
  changes: readonly Refactoring[],
  workspace: Workspace,
  isWanted: (change: Refactoring, paths: string[]) => boolean,
): Promise<Plan> {
  const view = new View(workspace);
  const found = groupBy(await findUses(changes, view, workspace), ({ change }) => change);
  const wanted = changes.filter((change) =>
    isWanted(change, found.get(change)?.map(({ node }) => node.source.path) ?? []),
  );
  const uses = wanted.flatMap((change) => found.get(change) ?? []);
  const works = listWorks(uses, wanted, workspace);
  const routes = await routeImports(works, new Router(view, workspace), workspace);

  const plan: Plan = {
    changes: wanted,
    routes,
    files: [],
    statements: [],
    left: findInTemplates(wanted, workspace),
  };
  const provedUses: Use[] = [];
  for (const work of works) {
    const { path, text: original } = work.source;
    const drafted = editFile(work, routes, workspace);
    // A call must not get the new name in one grade, and the new arguments in the next.
    const isRenamed = ({ before, after }: Refactoring) => before.name !== after.name;
    const isUnsure = (use: Use) =>
      drafted.unsure.some((found) => found === use || (found.change === use.change && isRenamed(use.change)));
    const ofProved = work.uses.filter((use) => !use.change.doubt && !isUnsure(use));
    const move = work.move?.doubt ? undefined : work.move;
    const isAllProved = ofProved.length === work.uses.length && move === work.move;
    const proved = isAllProved ? drafted : editFile({ ...work, uses: ofProved, move }, routes, workspace);
    provedUses.push(...ofProved);
    if (drafted.text !== original)
      plan.files.push({ path, original, proved: toGrade(proved), drafted: toGrade(drafted) });

    const touched = drafted.edits.map(({ change, start }) => ({ change, node: work.source.leafAt(start) }));
    plan.statements.push(
      ...[...touched, ...drafted.left].map(({ change, node }) => locateStatement(node, change)),
    );
    plan.left.push(...drafted.left.map(({ change, node }) => ({ change, path, line: node.line })));
    await nextTurn();
  }
  plan.files.push(
    ...planDependencies(
      { proved: provedUses, drafted: works.flatMap((work) => work.uses) },
      routes,
      workspace,
    ),
  );
  return plan;
}

function listWorks(uses: Use[], changes: readonly Refactoring[], workspace: Workspace): FileWork[] {
  const byPath = groupBy(uses, ({ node }) => node.source.path);
  const moves = new Map(changes.filter(({ type }) => type === 'file').map((move) => [move.after.path, move]));
  return [...new Set([...byPath.keys(), ...moves.keys()])].filter(workspace.mayWrite).flatMap((path) => {
    const ofFile = byPath.get(path) ?? [];
    const source = ofFile[0]?.node.source ?? parseCode(path, workspace.read(path) ?? '');
    const isText = !source || canWriteBack(source.text);
    const edited = isText ? ofFile : ofFile.map((use): Use => ({ ...use, kind: 'untyped' }));
    return source ? { source, uses: edited, move: isText ? moves.get(path) : undefined } : [];
  });
}

function planDependencies(
  uses: Record<'proved' | 'drafted', Use[]>,
  routes: Routes,
  workspace: Workspace,
): PlannedFile[] {
  const addFor = (ofGrade: Use[]) => {
    const imports = ofGrade.flatMap((use) => {
      const route = routes.get(use);
      return typeof route === 'object' && route.from
        ? { path: use.node.source.path, specifier: route.from, change: use.change }
        : [];
    });
    return addDependencies(imports, workspace);
  };
  const proved = addFor(uses.proved);
  return [...addFor(uses.drafted)]
    .filter(([path]) => workspace.mayWrite(path))
    .map(([path, drafted]) => {
      const original = workspace.read(path) ?? '';
      const toWhole = ({ text, change }: typeof drafted) => ({
        text,
        edits: text === original ? [] : [{ start: 0, end: text.length, change }],
      });
      return {
        path,
        original,
        proved: toWhole(proved.get(path) ?? { ...drafted, text: original }),
        drafted: toWhole(drafted),
      };
    });
}

function toGrade({ text, edits }: EditedFile): Grade {
  return {
    text,
    edits: edits.map(({ placed, change }) => ({ start: placed.start, end: placed.end, change })),
  };
}

function locateStatement(node: SyntaxNode, change: Refactoring): UsingStatement {
  const { source, line } = node;
  const statement = findStatement(node);
  return { change, path: source.path, line, first: statement.line, last: source.lineAt(statement.end) };
}
