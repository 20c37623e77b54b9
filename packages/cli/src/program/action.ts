import { noteDotenv } from '#diagnose';
import { locate } from '#disk';

interface Commands {
  apply: typeof import('../commands/apply');
  ci: typeof import('../commands/ci');
  compare: typeof import('../commands/compare');
  diagnose: typeof import('../commands/diagnose');
  doctor: typeof import('../commands/doctor');
  exec: typeof import('../commands/exec');
  gc: typeof import('../commands/gc');
  guard: typeof import('../commands/guard');
  hooks: typeof import('../commands/hooks');
  inspect: typeof import('../commands/inspect');
  'instincts/curate': typeof import('../commands/instincts/curate');
  'instincts/review': typeof import('../commands/instincts/review');
  'instincts/share': typeof import('../commands/instincts/share');
  learn: typeof import('../commands/learn');
  mcp: typeof import('../commands/mcp');
  observe: typeof import('../commands/observe');
  recover: typeof import('../commands/recover');
  report: typeof import('../commands/report');
  run: typeof import('../commands/run');
}

/** Loads a command's module when the command is called, so that none pays for what the others import. */
export function action<File extends keyof Commands>(file: File, name: keyof Commands[File]) {
  return async (...args: unknown[]): Promise<void> => {
    noteDotenv(locate(process.cwd()).workspace);
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    const command = (require(`../commands/${file}`) as Commands[File])[name];
    await (command as (...args: unknown[]) => unknown)(...args);
  };
}
