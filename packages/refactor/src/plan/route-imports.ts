// What a file can import depends on what the files that re-export it are given, so those get their routes first.
import { posix } from 'node:path';
import { stringOf } from '#syntax';
import { listExportedNames } from '../callers/find-calls';
import type { Use } from '../callers/use';
import { EXTENSION } from '../modules/packages';
import type { Workspace } from '../model/workspace';
import { editFile, type FileWork, listModules } from './edit-file';
import { findModule, type Router, type Routes } from './routes';

export async function routeImports(works: FileWork[], router: Router, workspace: Workspace): Promise<Routes> {
  const uses = works.flatMap((work) => work.uses);
  const ofModules = uses.filter(({ kind }) => kind === 'module');
  const routes = await router.route(ofModules, new Map(), new Map());
  const modules = listModules(uses, routes);
  const imports = uses.filter(({ kind }) => kind === 'import');
  const barrels = works.filter((work) => work.move !== undefined || work.uses.some(isHandedOn));
  const readBarrels = () =>
    new Map(barrels.map((work) => [work.source.path, editFile(work, routes, workspace).text]));

  let waiting = imports.filter(isHandedOn);
  while (waiting.length > 0) {
    const found = await router.route(waiting, readBarrels(), modules);
    // One that seems to need another module may only be waiting for the re-export that it names.
    const staying = waiting.filter((use) => keepsModule(found.get(use)));
    const settled =
      [staying, waiting.filter(namesDeclaringFile)].find((candidates) => candidates.length > 0) ?? waiting;
    for (const use of settled) routes.set(use, found.get(use));
    waiting = waiting.filter((use) => !routes.has(use));
  }
  const others = imports.filter((use) => !routes.has(use));
  return new Map([...routes, ...(await router.route(others, readBarrels(), modules))]);
}

function isHandedOn({ node, kind }: Use): boolean {
  if (kind === 'module') return node.parent?.kind === 'export_statement';
  return kind === 'import' && listExportedNames(node).length > 0;
}

function keepsModule(route: ReturnType<Routes['get']>): boolean {
  return route === 'as-it-is' || (route !== undefined && route.from === undefined);
}

function namesDeclaringFile({ node, change }: Use): boolean {
  const readStem = (path = '') => posix.basename(path).replace(EXTENSION, '');
  return readStem(stringOf(findModule(node))) === readStem(change.before.path);
}
