// What an item's commands read. An item that was done with another script is due again.
import { readFileSync } from 'node:fs';
import { importedBy } from '#checks';
import type { SnapshotId } from '#core';
import { isFile, sha256, treePath } from '#disk';
import { type Lookup, renderText } from '../expression/evaluate';
import type { TaskEntry } from '../file/definition';
import { findScriptReads } from '../job/reads';
import type { Step } from '../kinds/kind';
import type { Item } from './list';

const HASH_LENGTH = 16;
const EXPRESSION = /\$\{\{.*?\}\}/gs;
const PLAIN_PATH = /^[\p{L}\p{N}_@+./-]{1,250}$/u;
const INSTALLED = /(^|[/\\])(node_modules|\.?venv)[/\\]/;

export interface ReadHashes {
  /** Of the commands behind package scripts and Nx targets. The rest of their manifests does not count. */
  commands: string;
  /** By path of the tree, or by absolute path outside it. A script's hash covers what it imports. */
  paths: Record<string, string>;
}

/** The hashes are of the tree as the task found it, whatever the items have done to it since. */
export class ItemReads {
  private readonly start: SnapshotId;
  private readonly scripts: string[];
  private readonly scriptHashes = new Map<string, string>();

  constructor(
    { kind, spec }: TaskEntry,
    private readonly step: Step,
    private readonly stepOf: (item: Item) => Step,
  ) {
    this.start = step.tree.takeSnapshot();
    this.scripts = kind.scripts?.(spec, step.config) ?? [];
  }

  hash(item: Item): ReadHashes | undefined {
    if (this.scripts.length === 0) return undefined;
    const { context, lookup, workspace, job } = this.stepOf(item);
    const scripts = this.scripts.map((script) => fillPaths(script, lookup));
    const reads = findScriptReads(scripts, context.cwd, { workspace, folder: job.folder });

    const paths: ReadHashes['paths'] = {};
    for (const file of new Set([...reads.words, ...reads.operands, ...reads.programs])) {
      const path = this.nameOf(file);
      const isProgram = reads.programs.includes(file) && !INSTALLED.test(file) && isFile(file);
      const entryHash = this.hashAtStart(file);
      // An operand that git ignores, or that lies outside the tree, is most often an output.
      if (!isProgram && entryHash === undefined) continue;
      // Following the imports of each item's source file would parse the project once for every item.
      const mayBeScript = isProgram || !isNamedAfter(path, item);
      paths[path] = mayBeScript ? this.hashScript(file) : shortHash([entryHash]);
    }
    return { commands: shortHash(reads.commands), paths };
  }

  private hashScript(script: string): string {
    const known = this.scriptHashes.get(script);
    if (known !== undefined) return known;
    const files = [...new Set([script, ...importedBy([script])])];
    const hash = shortHash(files.map((file) => this.hashAtStart(file) ?? sha256(readFileSync(file))));
    this.scriptHashes.set(script, hash);
    return hash;
  }

  private hashAtStart(file: string): string | undefined {
    const path = treePath(this.step.tree.root, file);
    return path ? this.step.tree.entryAt(this.start, path)?.hash : undefined;
  }

  private nameOf(file: string): string {
    return treePath(this.step.tree.root, file) ?? file;
  }
}

/** Fills in the expressions whose values may be paths. */
function fillPaths(script: string, lookup: Lookup): string {
  return script.replace(EXPRESSION, (expression) => {
    try {
      const value = renderText(expression, lookup);
      return PLAIN_PATH.test(value) ? value : expression;
    } catch {
      // The command reports an expression that has no value, if it is ever run.
      return expression;
    }
  });
}

function isNamedAfter(path: string, { value, file }: Item): boolean {
  const words = `/${path}/`.replaceAll('.', '/');
  return path === file || words.includes(`/${value}/`.replaceAll('.', '/'));
}

function shortHash(parts: unknown[]): string {
  return sha256(JSON.stringify(parts)).slice(0, HASH_LENGTH);
}
