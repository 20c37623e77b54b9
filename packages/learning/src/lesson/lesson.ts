import { identifyChecks } from '#diagnose';
import { isTestFile, judgeEditsNow } from '#guard';
import { isRuleSite, learnRules, renderRule, type Rule } from '#rules';
import { hashOf } from '../pair/changed-files';
import type { TextChange, Problem } from '../record/observation';
import { coreOf, type Hunk, hunksOf } from './hunks';
import { relevantHunks } from './relevance';

const MOST_LINES = 60;
const MOST_RULES = 20;
/** Where rules say it all, the diff is only an example. */
const MOST_HUNKS_BESIDE_RULES = 3;
/** What puts other content in the tree than anybody wrote for this error. */
export const MOVES_HISTORY =
  /\bgit +(-C \S+ +)?(checkout(?! -b)|switch(?! -c)|stash(?! (list|show))|reset|restore|revert|rebase|merge|pull)\b/;
const CURES =
  /\b(mkdir|chmod|ln|cp|touch|rm|generate|codegen|gen|migrate|reset|sync|rebuild|setup|prepare|up|start|init|clean|config|fetch|add|build)\b/;
const FIXER = /--(fix|write)\b|\bformat\b/;
const LACK =
  /cannot (find|open|access|connect|resolve)|could not|not found|no such|no module|ENOENT|EACCES|denied|refused|export|out of date|outdated|does not exist|missing|in use|lock|stale|corrupt/i;

/** What solved a problem. An empty `rules` says that the edit is known to give none. */
export type Solution =
  { hunks: Hunk[]; rules?: string[] } | { commands: string[] } | { corrected: string } | { instead: string };

export interface Lesson {
  problem: Problem;
  solution: Solution;
}

export type Why =
  | 'flaky'
  | 'weakened'
  | 'branch switch'
  | 'undone'
  | 'replayed'
  | 'no cause shown'
  | 'unexplained'
  | 'too large';

interface Between {
  changes: TextChange[];
  /** Those that succeeded. */
  commands: string[];
  textOf(path: string): string | undefined;
  /** The programs that the failed command runs. */
  scripts?: string[];
  /** Those that are known to reproduce the changes. Absent if they are yet to be learned. */
  rules?: Rule[];
}

/** The lesson of what happened between a failure and its pass, or why there is none. */
export function lessonOf(problem: Problem, between: Between): Lesson | Why {
  const { changes, commands, textOf } = between;
  const cures = [...new Set(commands.filter((command) => mayCure(command, problem)))].slice(-2);
  if (changes.length === 0 && cures.length === 0) return 'flaky';
  if (!problem.fingerprint) return 'no cause shown';
  const hunks = relevantHunks(problem, changes.flatMap(hunksOf), textOf);
  const toolMade = cures.filter(
    (command) => FIXER.test(command) || (isInstall(command) && hunks.every(({ path }) => isManifest(path))),
  );
  if (
    toolMade.length > 0 &&
    ['lint', 'format'].includes(problem.category) === toolMade.some((command) => !isInstall(command))
  )
    return { problem, solution: { commands: toolMade } };
  if (isDoubted(problem, between)) return 'weakened';
  if (hunks.length === 0 || problem.category === 'format')
    return cures.length > 0 ? { problem, solution: { commands: cures } } : 'unexplained';
  // The same edit in many places is one edit.
  const distinct = [...new Map(hunks.toReversed().map((hunk) => [essenceOf(hunk), hunk])).values()].reverse();
  const size = distinct.reduce((total, { removed, added }) => total + removed.length + added.length, 0);
  const rules = (between.rules ?? rulesFrom(problem, changes))
    ?.slice(0, MOST_RULES)
    .map((rule) => renderRule({ ...rule, upgrades: problem.upgrades }));
  if (!rules?.length)
    return size > MOST_LINES ? 'too large' : { problem, solution: { hunks: distinct, rules } };
  const short = distinct.filter(
    ({ removed, added }) => removed.length + added.length <= MOST_LINES / MOST_HUNKS_BESIDE_RULES,
  );
  return {
    problem,
    solution: { hunks: size > MOST_LINES ? short.slice(0, MOST_HUNKS_BESIDE_RULES) : distinct, rules },
  };
}

/** Gives nothing if no file with an error is known whole. */
function rulesFrom({ diagnostics }: Problem, changes: TextChange[]): Rule[] | undefined {
  const hasOtherFixes = !diagnostics.every(isRuleSite);
  const files = changes.flatMap(({ path, before, after, partial }) => {
    const sites = diagnostics.filter((site) => site.file === path && isRuleSite(site));
    const isWhole = before !== undefined && after !== undefined && !partial;
    return isWhole && sites.length > 0 ? { path, before, after, sites, hasOtherFixes } : [];
  });
  return files.length > 0 ? learnRules(files) : undefined;
}

/** Nothing that the guard doubts is learned. */
function isDoubted({ diagnostics, category }: Problem, { changes, textOf, scripts }: Between): boolean {
  const isStatic = ['typecheck', 'lint', 'format', 'build'].includes(category);
  const errors = diagnostics.map(({ file, line, code = '', message }) => ({
    path: file,
    line,
    message: `${code} ${message}`,
    isStatic,
  }));
  const failing = new Set(
    diagnostics.flatMap(({ file }) => (file && isTestFile({ path: file }) ? file : [])),
  );
  const testsOf = () => [...failing].map((path) => ({ path, text: textOf(path) ?? '' }));
  const edits = changes.filter(({ before, after }) => (before ?? after) !== undefined);
  return judgeEditsNow(edits, { scripts, errors, testsOf }).length > 0;
}

/** Equal for the same remedy of the same error, in whatever file and among whatever lines. */
export function idOf({ problem, solution }: Lesson): string {
  const { code = '', message = '' } = problem.diagnostics[0] ?? {};
  const essence = 'hunks' in solution ? [...new Set(solution.hunks.map(essenceOf))].sort() : solution;
  const words =
    `${message.includes(code) ? '' : code} ${message.replace(/\S*[/\\]\S*/g, '')}`
      .toLowerCase()
      .match(/[a-z][a-z\d]*/g) ?? [];
  return [
    ...words.slice(0, 6).map((word) => word.slice(0, 16)),
    hashOf(JSON.stringify([problem.fingerprint, essence])).slice(0, 8),
  ].join('-');
}

/** What an id ends in, which alone decides whether two lessons are one. */
export function keyOf(id: string): string {
  return id.slice(-8);
}

function essenceOf(hunk: Hunk): string {
  const { from, to } = coreOf(hunk);
  return JSON.stringify(
    [from, to].map((tokens) =>
      tokens
        .join('')
        .replace(/\s+/g, '')
        .replaceAll('"', "'")
        .replace(/'(\.\.?\/)+/g, "'./"),
    ),
  );
}

function isInstall(command: string): boolean {
  return identifyChecks(command, '.').some(({ category }) => category === 'install');
}

function isManifest(path: string): boolean {
  return /(^|\/)(package\.json|pyproject\.toml|requirements.*\.txt|Cargo\.toml|go\.mod|Gemfile)$/.test(path);
}

function mayCure(command: string, problem: Problem): boolean {
  if (
    command === problem.command ||
    command.length > 300 ||
    /\n|<<|\bsed -i|^\s*(cat|echo|ls|grep|git (add|commit|status|diff|log))\b/.test(command)
  )
    return false;
  if (isInstall(command) || (FIXER.test(command) && !/--check\b/.test(command))) return true;
  // Any other command is believed only where the error is about the surroundings, and not about the code.
  return (
    CURES.test(command) && (problem.category === 'git' || LACK.test(problem.diagnostics[0]?.message ?? ''))
  );
}
