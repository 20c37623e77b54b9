// The places that some refactorings have left behind, found by symbol.
import { groupBy } from '#disk';
import { findBinding, listVariables } from '#syntax';
import { findPatternDeclarator } from '../code/nodes';
import type { Refactoring } from '../model/change';
import type { Workspace } from '../model/workspace';
import { Feeds } from './feeds';
import { AwaitFinder } from './find-awaits';
import { findCalls, listExportedNames } from './find-calls';
import { type FoundName, NameFinder } from './find-names';
import { dropDoubles, findSignatureUses } from './find-signatures';
import { createSearch, type Search } from './searches';
import { isWorthListing } from './untyped';
import type { Use } from './use';
import type { View } from './view';

const MOST_RECHECKED = 3;

export async function findUses(
  given: readonly Refactoring[],
  view: View,
  workspace: Workspace,
): Promise<Use[]> {
  const changes = given.filter(({ doubt }) => doubt !== 'became-async');
  const finder = new NameFinder(changes, view, workspace);
  const signatures = [];
  for (const change of changes.filter(({ type }) => type === 'signature'))
    signatures.push(await findSignatureUses(change, finder, view, workspace));
  const named = changes.filter(({ type }) => type !== 'signature');
  const names = [
    ...(await findNames(named, finder, workspace)),
    ...signatures.flatMap(({ callees }) => callees),
  ];
  const renames = changes.map(({ before, after }) => ({ from: before.name, to: after.name }));
  const feeds = new Feeds(workspace, renames);
  const namesByChange = groupBy(names, ({ change }) => change);
  const uses = changes.flatMap((change) => {
    const found = namesByChange.get(change) ?? [];
    const home = finder.readFile(change.before.path);
    const byFile = groupBy(
      found.filter(({ isUntyped }) => !isUntyped),
      ({ file }) => file,
    );
    const { call } = change;
    const files = new Set([...byFile.keys(), ...(home ? [home] : [])]);
    return [
      ...found.flatMap((name) => toUse(name, workspace)),
      ...(call ? found.flatMap(listHandedOn) : []),
      ...(home && change.type === 'export' ? listUnbound(change, home.source) : []),
      ...(call
        ? [...files].flatMap((file) =>
            findCalls(
              {
                change,
                call,
                file,
                names: byFile.get(file) ?? [],
                feeds,
                workspace,
              },
              renames,
            ),
          )
        : []),
    ];
  });
  uses.push(...signatures.flatMap(({ others }) => others));
  for (const change of given.filter((found) => !changes.includes(found)))
    uses.push(
      ...(await new AwaitFinder(change, (path) => finder.readFile(path)?.source, view, workspace).find()),
    );
  const isSeenTo = ({ kind, node }: Use) =>
    kind === 'call' && workspace.readEarlier?.(node.source.path).some((text) => text.includes(node.text));
  return dropWorking(
    dropDoubles(uses).filter((use) => !isSeenTo(use)),
    view,
  );
}

/** A re-export may give a function another name, whose calls must be found too. */
async function findNames(
  changes: readonly Refactoring[],
  finder: NameFinder,
  workspace: Workspace,
): Promise<FoundName[]> {
  const names: FoundName[] = [];
  const tried = new Set<string>();
  const isNew = ({ change, name, texts }: Search) => {
    const key = JSON.stringify([changes.indexOf(change), name, texts]);
    return !tried.has(key) && tried.add(key);
  };
  let searches = changes
    .map((change) => createSearch(change, change.before.name, change.before.path, workspace))
    .filter(isNew);
  while (searches.length > 0) {
    const known = new Set(names.map(({ atBase, node }) => atBase ?? node));
    const found = (await finder.find(searches)).filter(({ atBase, node }) => !known.has(atBase ?? node));
    names.push(...found);
    searches = found
      .filter(({ change, isUntyped }) => change.type === 'export' && !isUntyped)
      .flatMap(({ change, atBase, node = atBase, file }) =>
        (node ? listExportedNames(node) : [])
          .filter((name) => change.call ?? name === change.before.name)
          .map((name) => createSearch(change, name, file.source.path, workspace)),
      )
      .filter(isNew);
  }
  return names;
}

function toUse({ change, node, isUntyped }: FoundName, workspace: Workspace): Use[] {
  const { type, before, after } = change;
  if (!node) return [];
  if (isUntyped) {
    const isListed = isWorthListing(node, change) && workspace.mayUse(node.source.path, before.path);
    return isListed ? [{ change, node, kind: 'untyped' }] : [];
  }
  if (type === 'file') return [{ change, node, kind: 'module' }];
  if (type === 'member') {
    const isDeclaration = change.isDeprecation && node.source.path === before.path;
    return before.name === after.name || isDeclaration ? [] : [{ change, node, kind: 'member' }];
  }
  const written = node.parent?.kind === 'import_clause' ? 'default' : node.text;
  const isElsewhere = before.name !== after.name || before.path !== after.path;
  return written === before.name && isElsewhere ? [{ change, node, kind: 'import' }] : [];
}

/** `export const { gap } = lib` makes a new symbol, whose callers are not found. */
function listHandedOn({ change, node, isUntyped }: FoundName): Use[] {
  const isExported = node && findPatternDeclarator(node)?.parent?.parent?.kind === 'export_statement';
  return node && isExported && !isUntyped ? [{ change, node, kind: 'untyped' }] : [];
}

/** The file that declared it may still use the name, which now stands for nothing. */
function listUnbound(change: Refactoring, source: FoundName['file']['source']): Use[] {
  const names = listVariables(source, change.before.name).filter((node) => !findBinding(node.text, node));
  return names.map((node) => ({ change, node, kind: 'import' }));
}

/** A member that seems renamed may only have gone to a base type. Its old name then still works. */
async function dropWorking(uses: Use[], view: View): Promise<Use[]> {
  const doubted = groupBy(
    uses.filter(({ kind, change }) => kind === 'member' && change.doubt),
    ({ change }) => change,
  );
  const samples = [...doubted.values()].flatMap((ofChange) => ofChange.slice(0, MOST_RECHECKED));
  const byPath = groupBy(samples, ({ node }) => node.source.path);
  const questions = [...byPath].map(([path, ofFile]) => ({
    path,
    names: ofFile.map(({ node }) => ({ offset: node.start, isKey: true })),
  }));
  const answers = samples.length > 0 ? await view.resolve(questions, view.layOver()) : undefined;
  const working = [...byPath].flatMap(([path, ofFile]) =>
    ofFile.filter(({ change }, index) => {
      const users = new Set(doubted.get(change)?.map(({ node }) => node.source.path));
      return answers?.get(path)?.[index]?.roots.some((root) => !users.has(root.path));
    }),
  );
  return uses.filter((use) => !working.some(({ change }) => change === use.change));
}
