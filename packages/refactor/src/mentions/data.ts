// The files whose words may matter to more than a reader. Their mentions are listed, and get no edit.
import { posix } from 'node:path';
import { codeFamilyOf } from '#syntax';
import { findProjectFolder, type Workspace } from '../model/workspace';
import { MARKDOWN, OTHER_LANGUAGE } from './page';

/** CI does not publish a patch that touches `.github`. */
const HELD_FOLDER =
  /(^|\/)(\.github|([^/]*[-_.])?((test)?fixtures?|snapshots?|goldens?|baselines?|test[-_]?(data|cases))_*|vendor(s|ed)?|(third|3rd)[-_]?party)\//i;
/** The code in these folders is the project's own, but a document there is an input or an output. */
const DATA_FOLDER =
  /(^|\/)(_*(tests?|specs?|e2e|mocks?|cases|samples?|templates?)_*|[^/]+-e2e|(generators|schematics)\/.*\bfiles)\//i;
const DATA_NAME = /((^|[/.])(expected|actual|golden)|\.(input|output|fixture|snap|test|spec))\.\w+$/i;
const OUTPUT_ENDINGS = ['.html', '.snap', '.out', '.txt'];
/** It names pages only to link to them. */
const SITE_SETTINGS = /(^|\/)(\.v(ite|ue)press\/|sidebars?\.|(docusaurus|astro)\.config\.)/;
const COMMANDS = /\.(ba)?sh$|(^|\/)(Makefile|(project|package)\.json)$/;
const IN_STRING = /['"`}]([\w@./-]+\.(?:md|mdx|markdown|mdoc))['"`?]/g;
/** A command that names a README only copies it or formats it. */
const IN_COMMAND = /[ =<](?!\S*README\.)([\w@./-]+\.(?:md|mdx|markdown|mdoc))\b/g;
const COMMENT_LINE = /^[ \t]*(\/[/*]|[*#]).*/gm;

interface Reader {
  path: string;
  text: string;
  /** The documents that it names, without the `../` that they start with. */
  names: string[];
}

export function matchData(workspace: Workspace): (path: string) => boolean {
  let readers: Reader[] | undefined;
  return (path) => {
    if (HELD_FOLDER.test(path)) return true;
    if (!MARKDOWN.test(path)) return false;
    const hasOutput = OUTPUT_ENDINGS.some((ending) => workspace.paths.has(path.replace(MARKDOWN, ending)));
    if (DATA_FOLDER.test(path) || DATA_NAME.test(path) || hasOutput) return true;
    readers ??= listReaders(workspace);
    return readers.some((reader) => mayRead(reader, path, workspace));
  };
}

function listReaders(workspace: Workspace): Reader[] {
  const isProgram = (path: string) =>
    codeFamilyOf(path) !== undefined || OTHER_LANGUAGE.test(path) || COMMANDS.test(path);
  return workspace
    .search(['.md', '.markdown'])
    .filter((path) => isProgram(path) && !SITE_SETTINGS.test(path))
    .map((path) => {
      const text = (workspace.read(path) ?? '').replace(COMMENT_LINE, '');
      const written = [...text.matchAll(COMMANDS.test(path) ? IN_COMMAND : IN_STRING)];
      return { path, text, names: written.map(([, name = '']) => name.replace(/^(\.*\/)+/, '')) };
    });
}

/** Many folders have a README or an index, so that name means the reader's own, or one whose folder it names too. */
function mayRead(reader: Reader, path: string, workspace: Workspace): boolean {
  const names = reader.names.filter((name) => `/${path}`.endsWith(`/${name}`));
  if (names.length === 0) return false;
  const folder = posix.basename(posix.dirname(path));
  return (
    names.some((name) => name === path || !/^(readme|index)\.\w+$/i.test(name)) ||
    findProjectFolder(reader.path, workspace) === findProjectFolder(path, workspace) ||
    reader.text.split(/['"`/]/).includes(folder)
  );
}
