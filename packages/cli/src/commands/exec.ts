import { relative } from 'node:path';
import type { Command } from 'commander';
import { trapSignals } from '#core';
import { execLogged } from '#tasks';
import { addDigestOptions, type DigestFlags, printDigest } from './diagnose';

export function addExec(program: Command): void {
  const exec = program
    .command('exec')
    .description('run a command, print the digest of its output, and exit as it did')
    .usage('[options] -- <command...>')
    .argument('<command...>', 'a program and its arguments, or one quoted line for the shell')
    .passThroughOptions();
  addDigestOptions(exec).action(async (words: string[], flags: DigestFlags) => {
    const cwd = process.cwd();
    const [line = '', ...more] = words;
    const trap = trapSignals();
    try {
      const { log, ...run } = await execLogged(more.length > 0 ? words : line, cwd, trap.signal);
      const near = log && relative(cwd, log);
      printDigest(run, flags, near?.startsWith('..') ? log : near);
      process.exitCode = run.exitCode;
    } finally {
      trap.release();
    }
  });
}
