// The generators that bear on a failure.
import { join, posix } from 'node:path';
import { type CheckResult, type ErrorSite, findProject, isStatic } from '#checks';
import { readIfFile, treePath } from '#disk';
import { stemOf } from '#guard';
import type { RepairStep } from '../state/step';
import { readGraph, toTreePath, toWorkspacePath } from '../state/workspace';
import { isGenerated, listGenerated, listIgnoredOutputs } from './marks';
import { type Generator, listScripts, mayGenerate } from './scripts';
import { findAskedFor } from './stale-checks';
import { findWriters } from './writers';

const MOST_READ = 30;
const DECLARED = /(?<=\b(?:interface|type|class|enum|function|const) )\w+/g;
const LAST_OF_SPECIFIER = /(?<=['"][.@][^'"\s]*\/)[^'"\s/]+(?=['"])/g;

/** Its paths are of the tree. */
export class Generators {
  private readonly byPath = new Map<string, Generator[]>();
  private generated?: { listed: string[]; ignored: string[] };

  constructor(private readonly step: RepairStep) {}

  findFor(path: string): Generator[] {
    const found = this.byPath.get(path) ?? findWriters(toWorkspacePath(path, this.step) ?? path, this.step);
    this.byPath.set(path, found);
    const writesIgnored = this.generated?.ignored.includes(path);
    return writesIgnored ? found.map((generator) => ({ ...generator, writesIgnored })) : found;
  }

  /** Those that may mend a failure: it asks for one, or its errors are in or about a generated file. */
  findForFailure(failure: CheckResult): Generator[] {
    const asked = findAskedFor(failure, this.listScripts(failure).near.filter(mayGenerate), this.step);
    return keepDistinct([...asked, ...this.listFiles(failure).flatMap((path) => this.findFor(path))]);
  }

  /** The generated files that a failure's errors are in or about. */
  listFiles(failure: CheckResult): string[] {
    const { step } = this;
    const paths = new Set(failure.errors.flatMap(({ path }) => (path ? toTreePath(path, step) : [])));
    const withErrors = [...paths].filter((path) => isGenerated(path, step));
    const { near, far } = this.listScripts(failure);
    const isOfStyle = /^(?:format|lint)$/.test(String(failure.diagnosis?.category));
    if (isOfStyle || ![...near, ...far].some(mayGenerate)) return withErrors.slice(0, MOST_READ);

    this.generated ??= { listed: listGenerated(step), ignored: listIgnoredOutputs(step) };
    const candidates = [...this.generated.listed, ...this.generated.ignored];
    const sites =
      candidates.length > 0 ? failure.errors.slice(0, MOST_READ).map((error) => readSite(error, step)) : [];
    const used = candidates.filter(
      (path) =>
        failure.digest.includes(posix.basename(path)) || sites.some((site) => isAbout(site, path, step)),
    );
    return [...new Set([...withErrors, ...used])].slice(0, MOST_READ);
  }

  private listScripts({ task, cwd }: CheckResult): ReturnType<typeof listScripts> {
    const { step } = this;
    const folder = findProject(readGraph(step), task?.project)?.folder ?? treePath(step.workspace, cwd) ?? '';
    return listScripts(posix.join(folder, 'any'), step);
  }
}

export function keepDistinct(generators: readonly Generator[]): Generator[] {
  return [...new Map(generators.map((generator) => [generator.name, generator])).values()];
}

interface Site {
  error: ErrorSite;
  /** The last names of the modules that its file imports. */
  imported: string[];
  /** The words of its line, and the types that its message names. */
  words: string[];
  types: string[];
}

function readSite(error: ErrorSite, { workspace }: RepairStep): Site {
  const { path, line = 0, message } = error;
  const text = (path && readIfFile(join(workspace, path))) ?? '';
  return {
    error,
    imported: (text.match(LAST_OF_SPECIFIER) ?? []).map(stemOf),
    words: text.split('\n')[line - 1]?.match(/\w+/g) ?? [],
    types: message.match(/(?<=['"])[A-Z]\w{2,}(?=['"<[])/g) ?? [],
  };
}

/** The error names the file or one of its types, or is in code that uses what the file declares. */
function isAbout({ error, imported, words, types }: Site, path: string, { tree }: RepairStep): boolean {
  const stem = stemOf(path) === 'index' ? posix.basename(posix.dirname(path)) : stemOf(path);
  if (["'", '"', '/', '.'].some((end) => error.message.includes(`/${stem}${end}`))) return true;
  const isImported = imported.includes(stem);
  if (isImported && !isStatic(error.category)) return true;
  const names = isImported ? [...types, ...words] : types;
  const declared = names.length > 0 ? readIfFile(join(tree.root, path))?.match(DECLARED) : undefined;
  return declared?.some((name) => names.includes(name)) ?? false;
}
