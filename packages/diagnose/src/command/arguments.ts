import type { Category } from '../diagnosis';
import { resolvePath, type Step } from './steps';

export interface Arguments {
  /** The program with its subcommand (`cargo test`), a package script (`run lint`), or an Nx target (`nx lint`). */
  tool: string;
  /** Nx projects or workspace packages; `*` for all. */
  projects: string[];
  /** The files, folders or tests it looks at. */
  paths: string[];
  /** Flags that select some of the tests. */
  filters: string[];
  /** All other arguments that can change the verdict. */
  options: string[];
}

const flags = (list: string) => new RegExp(`^--?(?:${list.replaceAll(' ', '|')})$`);

/** Flags that change how a result is shown or how fast it comes, not what it is. */
const COSMETIC = flags(
  'v+ q+ s x r[a-zA-Z] B ntp j\\d* verbose quiet silent (?:no-)?colou?rs? pretty json bail ci run runInBand i ' +
    'noEmit (?:no-)?cache skip-nx-cache skipNxCache nx-bail no-header nocapture no-coverage watch(?:All)? ' +
    'forceExit detectOpenHandles check write fix batch-mode no-tui no-fail-fast count capture',
);
const COSMETIC_VALUED = flags(
  'reporters? test-reporter format output-format output-style outputStyle tb maxWorkers max-workers workers ' +
    'parallel maxfail durations log-level message-format max-diagnostics n jobs',
);
const FILTERS = flags(
  't k m g testNamePattern test-name-pattern grep filter run only testPathPatterns? testFile shard deselect ignore exclude package',
);
const BARE_FILTERS = flags('lf last-failed onlyChanged onlyFailures changed failed lib doc Dtest');
const VALUED = flags(
  'c p f config project max-warnings target features select ext rule rootDir timeout configuration base head o',
);
const SUBCOMMANDS =
  /^(?:git|go|cargo|mix|dotnet|deno|ruff|biome|playwright|vite|next|ng|docker|npm|pnpm|yarn|bun|pip|uv|poetry)$/;
const GOALS = /^(?:make|mvnw?|gradlew?|just|turbo)$/;
const CHECKS: (Category | undefined)[] = ['test', 'lint', 'typecheck', 'format', 'build'];

/** One step is several checks where it names several targets. */
export function readArguments(step: Step, category: Category | undefined): Arguments[] {
  const { program, script, cwd } = step;
  const args = [...step.args];
  const base = { projects: step.packages.toSorted(), paths: [cwd], filters: [], options: [] };
  if (program === 'nx') return readNx(args, base, cwd);

  let tool = script === undefined ? program : `run ${script}`;
  if (script === undefined) {
    if (step.path.includes('/') && !/(?:^|\/)\.?bin\//.test(step.path)) tool = resolvePath(cwd, step.path);
    else if (/^(?:node|python|bash|sh|tsx|ruby)$/.test(program) && /^[^-]/.test(args[0] ?? ''))
      tool = resolvePath(cwd, args.shift() ?? '');
    else if (SUBCOMMANDS.test(program) && /^[a-z]+$/.test(args[0] ?? '')) tool += ` ${args.shift()}`;
    else if (program === 'vitest' && args[0] === 'run') args.shift();
  }
  // A second try at these has another message or remote, and is still the same attempt.
  if (/^git (?:commit|push|pull)$/.test(tool)) return [{ ...base, tool }];
  if (script === undefined && !CHECKS.includes(category) && !GOALS.test(program))
    return [{ ...base, tool, options: args }];

  const { operands, filters, options } = sortFlags(args, category === 'test' || script !== undefined);
  const check = { ...base, tool, filters, options };
  if (GOALS.test(program))
    return operands.length === 0 ? [check] : operands.map((goal) => ({ ...check, tool: `${tool} ${goal}` }));
  // Without `/...` Go looks at one folder, not at those below it.
  const written = program === 'go' ? (operands.length > 0 ? operands : ['.']).map(goPackage) : operands;
  const paths = [...new Set(written.map((path) => resolvePath(cwd, path)))].sort();
  return [paths.length > 0 ? { ...check, paths } : check];
}

function goPackage(path: string): string {
  return path.endsWith('...') ? path.slice(0, -3) : `${path}/*.go`;
}

function sortFlags(args: string[], selectsTests: boolean) {
  const sorted: Record<'operands' | 'filters' | 'options', string[]> = {
    operands: [],
    filters: [],
    options: [],
  };
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? '';
    const [flag = '', ...inline] = word.split('=');
    const withValue = () => {
      const separate = inline.length === 0 && /^[^-]/.test(args[index + 1] ?? '');
      return `${flag}=${separate ? args[++index] : inline.join('=')}`;
    };
    if (word === '--') continue;
    if (!word.startsWith('-')) sorted.operands.push(word);
    else if (selectsTests && flag !== '--run' && FILTERS.test(flag)) sorted.filters.push(withValue());
    else if (selectsTests && BARE_FILTERS.test(flag)) sorted.filters.push(word);
    else if (COSMETIC_VALUED.test(flag)) withValue();
    else if (COSMETIC.test(flag) || /^-[xvsq]+$/.test(flag))
      index += /^(?:true|false|\d+)$/.test(args[index + 1] ?? '') ? 1 : 0;
    else sorted.options.push(VALUED.test(flag) ? withValue() : word);
  }
  const options = sorted.options.filter(
    (option) => !/^-(?:p|-project)=(?:\.\/?|(?:\.\/)?tsconfig\.json)$/.test(option),
  );
  return { operands: sorted.operands, filters: sorted.filters.sort(), options: options.sort() };
}

function readNx(args: string[], base: Omit<Arguments, 'tool'>, cwd: string): Arguments[] {
  const [command = '', ...words] = args;
  const many = command === 'run-many' || command === 'affected';
  const lists: Record<string, string[]> = { t: [], p: [] };
  const rest: string[] = [];
  let list: string[] | undefined;
  for (const word of words) {
    const match = many ? /^(?:-([tp])|--(t)argets?|--(p)rojects)(?:=(.*))?$/.exec(word) : null;
    if (word.startsWith('-')) list = lists[match?.[1] ?? match?.[2] ?? match?.[3] ?? ''];
    if (list) list.push(...(match ? (match[4] ?? '') : word).split(',').filter(Boolean));
    else if (word !== '--all') rest.push(word);
  }
  let { t: targets = [], p: projects = [] } = lists;
  if (!many) {
    const subject = /^[^-]/.test(rest[0] ?? '') ? (rest.shift() ?? '') : '';
    const [project = '', ...target] = command === 'run' ? subject.split(':') : [subject, command];
    [targets, projects] = [[target.join(':')], project ? [project] : []];
  } else if (projects.length === 0) projects = [command === 'affected' ? '(affected)' : '*'];

  const { operands, filters, options } = sortFlags(rest, true);
  const paths = operands.length > 0 ? operands.map((path) => resolvePath(cwd, path)).sort() : base.paths;
  return targets.map((target) => ({
    tool: `nx ${target}`,
    projects: projects.toSorted(),
    paths,
    filters,
    options,
  }));
}
