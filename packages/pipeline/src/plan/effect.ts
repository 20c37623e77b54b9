import { posix } from 'node:path';
import type { Files } from '../tools/files';
import type { Project, Stage, TargetName } from './project';

/** What a target does to the project's files, as far as its configuration shows. */
export type Effect = 'reads' | 'writes' | 'unknown' | 'nothing';

type Holder = Pick<Project, 'folder' | 'targets'>;

const WRITING_FLAG =
  /(^|\s)--(write|fix|fix-only|apply|apply-unsafe|in-place)(=true)?(\s|$)|\bformat:write\b/;
const WRITING_PRETTIER = /\b(prettier|gofmt|shfmt)\b.*\s-l?wl?(\s|$)/;
const CHECKING =
  /(^|\s)--(check|check-only|list-different|diff|dry-run|verify-no-changes)(=true)?(\s|$)|\bformat:check\b|\bprettier\b.*\s-[cl](\s|$)|\bbiome (format|check|ci)\b|\bdprint check\b/;
/** These write unless they are told not to. */
const FORMATTER =
  /\b(ruff format|oxfmt|black|isort|cargo fmt|rustfmt|go fmt|dprint fmt|dotnet format|nx format)(\s|$)/;
/** What `npm init` puts in every package.json. */
const PLACEHOLDER = /^echo "Error: no test specified"/;

export function effectOf(files: Files, project: Holder, stage: Stage, name: TargetName): Effect {
  const options = optionsOf(project, name);
  const commands = commandsOf(files, project, name);
  if (PLACEHOLDER.test(commands[0] ?? '')) return 'nothing';
  if (stage !== 'format' && stage !== 'lint') return 'reads';

  const checks = (command: string) => options.check === true || CHECKING.test(command);
  const writes = (command: string) =>
    WRITING_FLAG.test(command) ||
    WRITING_PRETTIER.test(command) ||
    (FORMATTER.test(command) && !checks(command));
  if (options.fix === true || options.write === true || commands.some(writes)) return 'writes';
  // A linter reads unless it is told to fix. A formatter may do either.
  if (stage === 'lint' || options.check === true) return 'reads';
  return commands.length > 0 && commands.every(checks) ? 'reads' : 'unknown';
}

/** The single commands that a target's own settings or its script show. */
export function commandsOf(files: Files, project: Holder, name: TargetName): string[] {
  const options = optionsOf(project, name);
  const script = scriptOf(files, project, name.target, options.script);
  const extra = [options.args ?? []].flat().join(' ');
  return [script, project.targets[name.target]?.command, options.command, options.commands]
    .flat()
    .map((entry) => (typeof entry === 'object' && entry && 'command' in entry ? entry.command : entry))
    .filter((entry) => typeof entry === 'string')
    .flatMap((line) => `${line} ${extra}`.split(/&&|\|\||[;\n]/))
    .filter((command) => command.trim());
}

/** A target's options in the configuration that Nx would run. */
export function optionsOf({ targets }: Holder, { target, configuration }: TargetName) {
  const { options, configurations = {}, defaultConfiguration = '' } = targets[target] ?? {};
  return { ...options, ...configurations[configuration ?? defaultConfiguration] };
}

function scriptOf(files: Files, { folder, targets }: Holder, target: string, script: unknown) {
  if (targets[target]?.executor !== 'nx:run-script') return undefined;
  const { scripts } = files.json<{ scripts: Record<string, string> }>(posix.join(folder, 'package.json'));
  return scripts?.[String(script)];
}
