import { posix } from 'node:path';
import { effectOfCommand } from '#diagnose';
import { commandLinesOf, optionsOf } from '#disk';
import type { Files } from '../tools/files';
import type { Project, Stage, TargetName } from './project';

/** What a target does to the project's files, as far as its configuration shows. */
type Effect = 'reads' | 'writes' | 'unknown' | 'nothing';

type Holder = Pick<Project, 'folder' | 'targets'>;

/** What `npm init` puts in every package.json. */
const PLACEHOLDER = /^echo "Error: no test specified"/;

export function effectOf(files: Files, project: Holder, stage: Stage, name: TargetName): Effect {
  const options = optionsOf(project.targets[name.target], name.configuration);
  const commands = commandsOf(files, project, name);
  if (PLACEHOLDER.test(commands[0] ?? '')) return 'nothing';
  if (stage !== 'format' && stage !== 'lint') return 'reads';

  const effects = commands.map((command) =>
    effectOfCommand(command, { isToldToCheck: options.check === true }),
  );
  if (options.fix === true || options.write === true || effects.includes('writes')) return 'writes';
  // A linter reads unless it is told to fix. A formatter may do either.
  if (stage === 'lint' || options.check === true) return 'reads';
  return commands.length > 0 && effects.every((effect) => effect === 'reads') ? 'reads' : 'unknown';
}

/** The single commands that a target's own settings or its script show. */
export function commandsOf(files: Files, project: Holder, name: TargetName): string[] {
  const options = optionsOf(project.targets[name.target], name.configuration);
  const script = scriptOf(files, project, name.target, options.script);
  const extra = [options.args ?? []].flat().join(' ');
  return [
    ...(typeof script === 'string' ? [script] : []),
    ...commandLinesOf(project.targets[name.target], name.configuration),
  ]
    .flatMap((line) => `${line} ${extra}`.split(/&&|\|\||[;\n]/))
    .filter((command) => command.trim());
}

function scriptOf(files: Files, { folder, targets }: Holder, target: string, script: unknown) {
  if (targets[target]?.executor !== 'nx:run-script') return undefined;
  const { scripts } = files.json<{ scripts: Record<string, string> }>(posix.join(folder, 'package.json'));
  return scripts?.[String(script)];
}
