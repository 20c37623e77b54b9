import type { Command } from 'commander';
import { CLIENTS, installHooks, uninstallHooks } from '#learning';
import type { Flags } from '../flags';
import { here, printJson } from '../output';

export function addHooks(program: Command): void {
  const hooks = program
    .command('hooks')
    .description("learn from a coding agent's sessions, and show it known fixes");
  const verbs = [
    [
      'install',
      'add our hooks to its settings in this workspace',
      installHooks,
      ['Installed in', 'Installed already in'],
    ],
    ['uninstall', 'take them out again', uninstallHooks, ['Removed from', 'Not installed in']],
  ] as const;
  for (const [name, description, act, [done, idle]] of verbs) {
    hooks
      .command(name)
      .description(description)
      .argument('<client>', Object.keys(CLIENTS).join(', '))
      .action((client: string, { json }: Flags) => {
        const result = act(here(), client);
        if (json) printJson(result);
        else
          process.stdout.write(
            `${result.changed ? done : idle} ${result.file}.${result.note ? ` ${result.note}` : ''}\n`,
          );
      });
  }
}
