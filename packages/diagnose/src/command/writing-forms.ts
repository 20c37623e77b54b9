// How each formatter and linter is told to mend files, or only to report on them.

interface WritingForm {
  /** The program, and its subcommand if it has several. */
  call: string;
  /** The flag that makes it write. A tool with none writes unless it is told to check. */
  writes?: string;
  shortWrites?: RegExp;
  /** The flags that make it only report. */
  checks?: RegExp;
  /** It only reports, unless it is given `writes`. */
  isCheck?: boolean;
  /** We make no fixer from a call of it. */
  hasNoFixer?: boolean;
}

const SHORT_WRITE = /^-l?wl?$/;

const FORMS: WritingForm[] = [
  {
    call: 'prettier',
    writes: '--write',
    shortWrites: SHORT_WRITE,
    checks: /^(?:-[cl]|--check|--list-different)$/,
  },
  { call: 'eslint', writes: '--fix' },
  { call: 'stylelint', writes: '--fix' },
  { call: 'oxlint', writes: '--fix' },
  { call: 'oxfmt', checks: /^--(?:check|list-different)$/ },
  { call: 'biome ci', isCheck: true, hasNoFixer: true },
  { call: 'biome format', writes: '--write', isCheck: true },
  { call: 'biome check', writes: '--write', isCheck: true },
  { call: 'biome lint', writes: '--write' },
  { call: 'ruff format', checks: /^--(?:check|diff)$/ },
  { call: 'ruff', writes: '--fix', checks: /^--no-fix$/ },
  { call: 'black', checks: /^--(?:check|diff)$/ },
  { call: 'isort', checks: /^(?:-c|--check|--check-only|--diff)$/ },
  { call: 'gofmt', writes: '-w', shortWrites: SHORT_WRITE, checks: /^-[ld]$/ },
  { call: 'shfmt', writes: '-w', shortWrites: SHORT_WRITE, hasNoFixer: true },
  { call: 'cargo fmt', checks: /^--check$/ },
  { call: 'dprint check', isCheck: true, hasNoFixer: true },
  ...['rustfmt', 'go fmt', 'dprint fmt', 'dotnet format', 'nx format'].map((call) => ({
    call,
    hasNoFixer: true,
  })),
];

/** These mean the same to any tool. */
const WRITING_FLAG = /^--(?:write|fix|fix-only|apply|apply-unsafe|in-place)(?:=true)?$|\bformat:write\b/;
const CHECKING_FLAG =
  /^--(?:check|check-only|list-different|diff|dry-run|verify-no-changes)(?:=true)?$|\bformat:check\b/;

/** The arguments with which a tool mends what it finds with these. There are none for a tool that cannot. */
export function toWritingForm(program: string, args: readonly string[]): string[] | undefined {
  const form = FORMS.find(({ call }) => call === program || call === `${program} ${args[0]}`);
  if (!form || form.hasNoFixer) return undefined;
  const kept = args.filter((word) => !form.checks?.test(word) && word !== form.writes);
  // It stood before a flag that has gone.
  if (kept.at(-1) === '--') kept.pop();
  const hasSubcommand = program === 'ruff' || form.call.includes(' ');
  return form.writes ? kept.toSpliced(hasSubcommand ? 1 : 0, 0, form.writes) : kept;
}

/** What one command does to the files that it is given, as far as its words show. */
export function effectOfCommand(
  command: string,
  { isToldToCheck = false } = {},
): 'reads' | 'writes' | 'unknown' {
  const words = command.trim().split(/\s+/);
  const form = FORMS.find(({ call }) => new RegExp(`\\b${call}(?:@\\S*)?(?:\\s|$)`).test(command));
  if (words.some((word) => WRITING_FLAG.test(word) || form?.shortWrites?.test(word))) return 'writes';
  const hasCheckingFlag = words.some((word) => CHECKING_FLAG.test(word) || form?.checks?.test(word));
  if (isToldToCheck || hasCheckingFlag || form?.isCheck) return 'reads';
  return form && !form.writes ? 'writes' : 'unknown';
}
