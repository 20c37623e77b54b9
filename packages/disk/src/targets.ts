// What an Nx target's own settings say.
import type { Target } from './project-graph';

/** In the configuration that Nx would run. */
export function optionsOf(
  target: Target = {},
  configuration = target.defaultConfiguration,
): Record<string, unknown> {
  return { ...target.options, ...(configuration && target.configurations?.[configuration]) };
}

/** As they are written, in any of the forms that `nx:run-commands` takes. */
export function commandLinesOf(target: Target = {}, configuration?: string): string[] {
  const { command = target.command, commands } = optionsOf(target, configuration);
  return [command, commands]
    .flat()
    .map((entry) => (Object(entry) as { command?: unknown }).command ?? entry)
    .filter((line) => typeof line === 'string');
}
