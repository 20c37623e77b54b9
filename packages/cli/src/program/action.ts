import { noteDotenv } from '#diagnose';
import { locate } from '#disk';

/* eslint-disable @typescript-eslint/no-require-imports -- each is loaded when it is called */
const COMMANDS = {
  apply: () => require('../commands/apply') as typeof import('../commands/apply'),
  ci: () => require('../commands/ci') as typeof import('../commands/ci'),
  compare: () => require('../commands/compare') as typeof import('../commands/compare'),
  diagnose: () => require('../commands/diagnose') as typeof import('../commands/diagnose'),
  doctor: () => require('../commands/doctor') as typeof import('../commands/doctor'),
  exec: () => require('../commands/exec') as typeof import('../commands/exec'),
  gc: () => require('../commands/gc') as typeof import('../commands/gc'),
  guard: () => require('../commands/guard') as typeof import('../commands/guard'),
  hooks: () => require('../commands/hooks') as typeof import('../commands/hooks'),
  inspect: () => require('../commands/inspect') as typeof import('../commands/inspect'),
  'instincts/curate': () =>
    require('../commands/instincts/curate') as typeof import('../commands/instincts/curate'),
  'instincts/review': () =>
    require('../commands/instincts/review') as typeof import('../commands/instincts/review'),
  'instincts/share': () =>
    require('../commands/instincts/share') as typeof import('../commands/instincts/share'),
  learn: () => require('../commands/learn') as typeof import('../commands/learn'),
  mcp: () => require('../commands/mcp') as typeof import('../commands/mcp'),
  observe: () => require('../commands/observe') as typeof import('../commands/observe'),
  recover: () => require('../commands/recover') as typeof import('../commands/recover'),
  report: () => require('../commands/report') as typeof import('../commands/report'),
  run: () => require('../commands/run') as typeof import('../commands/run'),
};
/* eslint-enable @typescript-eslint/no-require-imports */

type Commands = { [File in keyof typeof COMMANDS]: ReturnType<(typeof COMMANDS)[File]> };

/** Loads a command's module when the command is called, so that none pays for what the others import. */
export function action<File extends keyof Commands>(file: File, name: keyof Commands[File]) {
  return async (...args: unknown[]): Promise<void> => {
    noteDotenv(locate(process.cwd()).workspace);
    const command = (COMMANDS[file]() as Commands[File])[name];
    await (command as (...args: unknown[]) => unknown)(...args);
  };
}
