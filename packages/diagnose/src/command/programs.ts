import type { Category } from '../diagnosis';
import type { Call } from './launchers';

const names = (list: string) => new RegExp(`^(?:${list.replaceAll(' ', '|')})$`);

/** Programs whose output is someone else's text or none, and which complain under their own name. */
const UTILITIES = names(
  'cat bat head tail less more nl sed awk cut sort uniq tr wc tee column jq yq strings xxd od tac ls tree find fd ' +
    'stat file du df ps pwd echo printf true : date sleep cd pushd popd export set unset source \\. exit env printenv ' +
    'mkdir rm rmdir cp mv ln touch chmod chown basename dirname realpath readlink kill journalctl dmesg zcat ',
);
const SEARCHES = names('grep egrep fgrep zgrep rg ag ack');
/** For these, exit code 1 is the answer "no". */
const PROBES = names('diff cmp test \\[ \\[\\[ which command type hash pgrep pkill pidof lsof');
const GIT_VIEWS = names('log show diff status blame grep ls-files rev-parse reflog shortlog cat-file');

const PROGRAMS: [Category, RegExp][] = [
  [
    'test',
    names(
      'jest vitest mocha ava tap jasmine karma playwright cypress pytest py\\.test unittest tox nox rspec phpunit ctest prove bats uvu tape doctest',
    ),
  ],
  ['typecheck', names('tsc tsgo ngc vue-tsc svelte-check mypy pyright basedpyright ty pyrefly flow phpstan')],
  ['format', names('prettier oxfmt black isort gofmt goimports rustfmt clang-format dprint shfmt')],
  [
    'lint',
    names(
      'biome ruff flake8 pyflakes pycodestyle bandit shellcheck rubocop staticcheck cppcheck clang-tidy knip codespell sqlfluff phpcs \\w*lint(?:-cli2?)?',
    ),
  ],
  [
    'build',
    names(
      'gcc g\\+\\+ cc c\\+\\+ clang clang\\+\\+ ld javac kotlinc rustc swiftc esbuild webpack rollup tsup swc babel sass lessc cmake ninja protoc',
    ),
  ],
];
/** The words by which people name scripts, targets and subcommands. */
const PURPOSES: [Category, RegExp][] = [
  ['test', names('(?:run|unit|next)?tests? specs? e2e coverage')],
  ['typecheck', names('typecheck types? tsc dialyzer mypy')],
  ['format', names('format fmt prettier')],
  ['lint', names('lint eslint knip clippy vet credo')],
  ['build', names('build compile bundle')],
];
const INSTALLERS = names(
  'npm pnpm yarn bun pip uv poetry pipenv pdm conda apt apt-get brew gem bundle composer go cargo',
);
const INSTALLS = names('install i ci add remove uninstall update upgrade sync lock get mod pip fetch ');
const BUILDERS = names('make mvn mvnw gradle gradlew cargo bazel');
const INTERPRETERS = names('node python tsx ts-node bash sh ruby perl php');

export type Role = 'utility' | 'search' | 'probe' | 'work';

export function roleOf({ program, args }: Call): Role {
  if (SEARCHES.test(program) || (program === 'xargs' && args.some((word) => SEARCHES.test(word))))
    return 'search';
  if (PROBES.test(program)) return 'probe';
  if (args.includes('--help')) return 'utility';
  if (program === 'git') {
    if (args[0] === 'grep') return 'search';
    if (/^(?:diff|diff-index|check-ignore|merge-base|show-ref|config)$/.test(args[0] ?? '')) return 'probe';
    return GIT_VIEWS.test(args[0] ?? '') || /^(?:show|list)$/.test(args[1] ?? '') ? 'utility' : 'work';
  }
  if (/^(?:docker|kubectl|gh)$/.test(program) && args.some((word) => /^(?:logs|view|diff)$/.test(word)))
    return 'utility';
  if (program === 'xargs' && args.some((word) => UTILITIES.test(word))) return 'utility';
  return UTILITIES.test(program) ? 'utility' : 'work';
}

/** What a call is for, as far as its words say. */
export function categoryOf(call: Call): Category | undefined {
  const { program, args, script } = call;
  if (script !== undefined) return purposeOf(script);
  if (program === 'git') return 'git';
  if (roleOf(call) !== 'work' || /^(?:tar|zip|unzip|gzip|rsync|scp|patch)$/.test(program)) return 'shell';
  const operands = args.filter((word) => !word.startsWith('-'));
  if (/^(?:ruff|biome)$/.test(program) && operands[0] === 'format') return 'format';
  if (program === 'deno' && operands[0] === 'check') return 'typecheck';
  const known = PROGRAMS.find(([, pattern]) => pattern.test(program));
  if (known) return known[0];
  if (INSTALLERS.test(program) && INSTALLS.test(args[0] ?? '')) return 'install';
  if (INTERPRETERS.test(program)) {
    if (args.includes('--test') || operands[1] === 'test') return 'test';
    return /^-[ce]$/.test(args[0] ?? '') ? undefined : purposeOf(operands[0]?.split('/').at(-1) ?? '');
  }
  if (operands[0] === 'run' && /^(?:go|cargo|deno|dotnet)$/.test(program)) return undefined;
  const targets = program === 'nx' ? args : operands.slice(0, 2).filter((word) => !/[/.]/.test(word));
  const purposes = new Set([program, ...targets].map(purposeOf).filter(Boolean));
  if (purposes.size > 1 && program === 'nx') return undefined;
  return [...purposes][0] ?? (BUILDERS.test(program) ? 'build' : undefined);
}

/** Whether the call runs a script that may itself swallow an exit code. */
export function runsScript({ program, script }: Call): boolean {
  return script !== undefined || /^(?:bash|sh|zsh|make|just|task)$|\.sh$/.test(program);
}

/** The file that a call runs, by its path or through an interpreter. */
export function findRunFile({ program, path, args }: Call): string | undefined {
  if (INTERPRETERS.test(program)) return args.find((word) => !word.startsWith('-'));
  return path.includes('/') ? path : undefined;
}

function purposeOf(name: string): Category | undefined {
  for (const word of name.toLowerCase().split(/[^a-z\d]+/)) {
    const purpose = PURPOSES.find(([, pattern]) => pattern.test(word));
    if (purpose) return purpose[0];
  }
  return undefined;
}
