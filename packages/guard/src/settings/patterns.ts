// Patterns of files, in the spellings of several tools.
import picomatch from 'picomatch';
import type { Diff } from '../edit/change';

const PRODUCT =
  /^\W*(?:[^/]*\/)*\W*(node_modules|dist[\w-]*|build|out|out-tsc|coverage|tmp|temp|generated|test-output|test-results|storybook-static|next|nx|cache|venv|__pycache__)\W*$|\.(log|tsbuildinfo|d\.ts\.map)$|timestamp|DS_Store/;
/** A hidden folder at the top is a tool's own, as `.idea` is. */
const TOOL_FOLDER = /^(<rootDir>|\*\*)?\/?\\*\.[a-z][\w-]*\/[.*]*$/;
const MOST_SAMPLES = 12;

/** Whether it hides nothing that a check has looked at: what tools write, or outside a repair what the diff adds. */
export function hidesNothing(pattern: string, diff: Diff): boolean {
  const name = pattern.replace(/^(?:<rootDir>|\*\*)?\/|\/\**$/g, '');
  const isAdded = (path: string) => path.endsWith(name) || path.includes(`${name}/`);
  const touched = diff.isRepair || !name.includes('/') ? [] : [...diff.edits.keys()].filter(isAdded);
  if (touched.length > 0 && touched.every((path) => diff.newFiles.has(path))) return true;

  const { errors = [] } = diff.scene;
  const folder = PRODUCT.exec(pattern)?.[1];
  if (folder === undefined) return PRODUCT.test(pattern) || TOOL_FOLDER.test(pattern);
  const isSourceFolder = (path = '') => new RegExp(`(?:^|/)src/(?:.*/)?${folder}/`).test(path);
  return !errors.some(({ path }) => isSourceFolder(path));
}

/** What is left of a glob or a regular expression without its signs, so that the two can be compared. */
export function spellPattern(pattern: string): string {
  return String(pattern.replace(/<rootDir>|\b[cm]?[jt]sx?\b/g, '').match(/^!|\w{2,}/g));
}

/** Whether a glob has a path, or a folder above it. */
export function matchesPath(glob: string, path: string): boolean {
  const bare = glob.replace(/^\.?\/|\/$/g, '');
  return bare !== '' && picomatch.isMatch(path, [bare, `${bare}/**`], { dot: true });
}

/** Paths that a glob has. */
export function sampleGlob(glob: string): string[] {
  const [, head, choices, tail] = /^(.*?)\{([^{}]*)\}(.*)$/.exec(glob) ?? [];
  if (choices !== undefined)
    return choices
      .split(',')
      .flatMap((choice) => sampleGlob(`${head}${choice}${tail}`))
      .slice(0, MOST_SAMPLES);
  const path = glob
    .replace(/^!?\.?\//, '')
    .replace(/^!|\?\([^)]*\)|\*\*\//g, '')
    .replace(/\[(\w)\w*\]/g, '$1')
    .replace(/\*+|\?/g, 'any');
  return /\.\w+$/.test(path) ? [path] : [`${path.replace(/\/$/, '')}/any.ts`];
}
