import { existsSync, lstatSync, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { ancestorsOf, listGitFiles, readIfThere, treePath, unlessMissing } from '#disk';

/** A request of the model's that cannot be met. The model is told why, and goes on. */
export class ToolError extends Error {}

const PRIVATE_FOLDER = /^(\.git|\.knack|git~1)[. ]*$/i;
const SECRET_FILE =
  /^(\.env(\..*)?|\.envrc|\.npmrc|\.netrc|\.pypirc|id_(rsa|dsa|ecdsa|ed25519)|.*\.(env|pem|key|p12|pfx))$/i;
const TEMPLATE = /\.(example|sample|template)$/;

/** The files that a model may see and change. */
export class Workspace {
  private readonly root: string;
  readonly cwd: string;
  private readonly rules = new Map<string, Ignore>();
  private ignoredByGit?: Set<string>;

  constructor(
    root: string,
    cwd: string,
    private readonly writable: (file: string) => boolean = () => true,
  ) {
    this.root = realpathSync.native(root);
    this.cwd = realpathSync.native(cwd);
  }

  /** The real file that a path of the model's names, if the model may use it so. */
  locate(given: string, use: 'read' | 'write'): string {
    const refuse = (reason: string): never => {
      throw new ToolError(`${given} ${reason}.`);
    };
    if (given.includes('\0')) refuse('is not a path');
    const file = realPath(this.resolve(given)) ?? refuse('goes through a broken link');
    const path = treePath(this.root, file) ?? refuse('is outside the workspace');
    const isFolder = lstatSync(file, { throwIfNoEntry: false })?.isDirectory() ?? false;
    if (isPrivate(path)) refuse('is private, and cannot be used');
    const isPackage = use === 'read' && path.split('/').includes('node_modules');
    if (!isPackage && this.isIgnored(path, isFolder)) refuse('is ignored by git, and cannot be used');
    if (use === 'write' && basename(path) === '.gitignore')
      refuse('decides what you may see, and cannot be edited');
    if (use === 'write' && !this.writable(file)) refuse('is outside the files that this task may change');
    return file;
  }

  /** As the model should name it. */
  nameOf(file: string): string {
    return relative(this.cwd, file).split(sep).join('/') || '.';
  }

  /** The files below a folder, nearest first. Links are not followed. */
  *filesIn(top: string): Generator<string> {
    if (!lstatSync(top).isDirectory()) return yield top;
    const inPackages = top.split(sep).includes('node_modules');
    const queue = [top];
    for (const folder of queue) {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const file = join(folder, entry.name);
        const path = treePath(this.root, file) ?? '';
        if (entry.name === 'node_modules' || isPrivate(path)) continue;
        if (!inPackages && this.isIgnored(path, entry.isDirectory())) continue;
        if (entry.isDirectory()) queue.push(file);
        else if (entry.isFile()) yield file;
      }
    }
  }

  /** A path starts at the task's folder. The checks name files from the workspace's root, and so may the model. */
  private resolve(given: string): string {
    const [near, fromRoot] = [resolve(this.cwd, given), resolve(this.root, given)];
    if (existsSync(dirname(near))) return near;
    return fromRoot.startsWith(this.cwd + sep) || existsSync(fromRoot) ? fromRoot : near;
  }

  /** Git knows the user's own excludes. The ignore files also tell of paths that do not exist yet. */
  private isIgnored(path: string, isFolder: boolean): boolean {
    if (!path) return false;
    const listed = (this.ignoredByGit ??= new Set(listGitFiles(this.root, 'ignored')));
    const folders = ancestorsOf(path);
    const written = isFolder ? `${path}/` : path;
    if (listed.has(written) || folders.some((folder) => listed.has(`${folder}/`))) return true;
    if ([path, ...folders].some((one) => basename(one) === 'node_modules')) return true;
    for (const folder of [...folders, '']) {
      const { ignored, unignored } = this.rulesOf(folder).test(written.slice(folder ? folder.length + 1 : 0));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  private rulesOf(folder: string): Ignore {
    const known = this.rules.get(folder);
    if (known) return known;
    const text = readIfThere(join(this.root, folder, '.gitignore'));
    const rules = ignore({ allowRelativePaths: true }).add(text ?? '');
    this.rules.set(folder, rules);
    return rules;
  }
}

function isPrivate(path: string): boolean {
  const name = basename(path);
  return (
    path.split('/').some((part) => PRIVATE_FOLDER.test(part)) ||
    (SECRET_FILE.test(name) && !TEMPLATE.test(name))
  );
}

/** With every link resolved, also where the end of the path is not there yet. */
function realPath(path: string): string | undefined {
  if (existsSync(path)) return realpathSync.native(path);
  if (unlessMissing(() => lstatSync(path))) return undefined;
  const folder = realPath(dirname(path));
  return folder && join(folder, basename(path));
}
