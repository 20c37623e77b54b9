import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix, resolve } from 'node:path';
import { InputError } from '#config';
import { listFolder, readIfThere, readSaved, treePath, type WorkspacePaths } from '#disk';
import { replace } from '../record/files';
import { learningPathsOf } from '../record/paths';
import { type Client, clientOf, CLIENTS } from './known';
import { pluginSource } from './opencode-plugin';
import { MARK, withOurs } from './settings';
import { type Undo, undone, undoOf } from './undo';

const INSTALLED = 'node_modules/nx-knack/hook.js';
interface Installation {
  file: string;
  changed: boolean;
  note?: string;
}

export function installHooks(place: WorkspacePaths, name: string, { gate = false } = {}): Installation {
  const client = clientOf(name);
  if (gate && !client.gate)
    throw new InputError(
      `${name} has no hook that can keep its agent from stopping. Install without --gate.`,
    );
  const file = join(place.workspace, client.file);
  const before = readSaved(file);
  const after = client.events
    ? withOurs(before, client, {
        observe: commandFor(place, name, client),
        gate: gate ? commandFor(place, `gate ${name}`, client) : undefined,
      })
    : pluginSource(hookFor(place), treePath(place.root, place.workspace) ?? '');
  if (after === before) return { file: client.file, changed: false, note: client.note };
  const paths = learningPathsOf(place);
  // With this, uninstalling gives back the very bytes.
  if (!before?.includes(MARK))
    replace(
      paths,
      backupOf(place, name),
      JSON.stringify({ version: 1, after: hashOf(after), undo: undoOf(before, after) }),
    );
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, after);
  return { file: client.file, changed: true, note: client.note };
}

export function uninstallHooks(place: WorkspacePaths, name: string): Installation {
  const client = clientOf(name);
  const file = join(place.workspace, client.file);
  const before = readSaved(file);
  if (before === undefined || (client.events && !before.includes(MARK)))
    return { file: client.file, changed: false };
  const backup = JSON.parse(readIfThere(backupOf(place, name)) ?? '{}') as { after?: string; undo?: Undo };
  const untouched = backup.after === hashOf(before);
  const after = !client.events
    ? undefined
    : untouched
      ? backup.undo && undone(before, backup.undo)
      : withOurs(before, client);
  if (after === undefined) rmSync(file);
  else writeFileSync(file, after);
  for (
    let folder = dirname(file);
    folder !== place.workspace && listFolder(folder).length === 0;
    folder = dirname(folder)
  )
    rmdirSync(folder);
  rmSync(backupOf(place, name), { force: true });
  return { file: client.file, changed: true };
}

/** The clients that have our hooks here, each with the script that it would run. */
export function installedHooks({ workspace }: WorkspacePaths): { name: string; script: string }[] {
  return Object.entries(CLIENTS).flatMap(([name, { file }]) => {
    const settings = readIfThere(join(workspace, file)) ?? '';
    const script = settings.includes(INSTALLED) ? INSTALLED : /['"]([^'"]*hook\.js)['"]/.exec(settings)?.[1];
    return script && settings.includes('nx-knack') ? { name, script: resolve(workspace, script) } : [];
  });
}

/** The workspace's own install, by a path that holds in every clone; or else this one. */
function hookFor({ workspace }: WorkspacePaths): string {
  return existsSync(join(workspace, INSTALLED))
    ? INSTALLED
    : realpathSync(join(__dirname, '../../../../../hook.js'));
}

function commandFor(place: WorkspacePaths, name: string, { root }: Client): string {
  const hook = hookFor(place);
  const quoted = (path: string) => `'${path.replaceAll("'", "'\\''")}'`;
  const inMain = posix.join(treePath(place.root, place.workspace) ?? '', INSTALLED);
  // A fresh git worktree has no packages, so there the main checkout's are used.
  const find = `h="\${${root}:-.}/${hook}"; [ -f "$h" ] || h="$(git rev-parse --git-common-dir 2>/dev/null)/../"${quoted(inMain)}; `;
  const start =
    hook === INSTALLED && root ? `${find}node "$h"` : `node ${quoted(resolve(place.workspace, hook))}`;
  // The hook itself always exits 0, so a failure means that Node or the install is missing.
  const traces = '"${KNACK_STATE_DIR:-$(git rev-parse --git-common-dir)/knack}/learning/traces"';
  const trace = `(git rev-parse && d=${traces} && umask 77 && mkdir -p "$d" && echo 'the hook could not start' > "$d/${name.replace(' ', '-')}")`;
  return `${start} ${name} 2>/dev/null || ${trace} 2>/dev/null; exit 0 ${MARK}`;
}

function backupOf(place: WorkspacePaths, name: string): string {
  return join(learningPathsOf(place).folder, 'hooks', `${name}-${hashOf(place.workspace).slice(0, 12)}.json`);
}

function hashOf(content: string): string {
  return createHash('sha256').update(content).digest('hex');
}
