import { relative } from 'node:path';
import { execLogged } from '#checks';
import { trapSignals } from '#core';
import { observe } from '#observe';
import { here } from '../console/output';
import { type DigestFlags, printDigest, scrubbed } from './diagnose';

export async function exec(words: string[], flags: DigestFlags & { instincts: boolean }): Promise<void> {
  const cwd = process.cwd();
  const [line = '', ...more] = words;
  const trap = trapSignals();
  try {
    const { log, ...executed } = await execLogged(more.length > 0 ? words : line, cwd, trap.signal);
    const run = {
      ...executed,
      output: executed.output.includes('full log: ') ? scrubbed(executed).output : executed.output,
    };
    const near = log && relative(cwd, log);
    const at = Date.now();
    const event = {
      id: `exec-${at.toString(36)}`,
      at,
      source: 'exec',
      kind: 'command',
      cwd,
      ...run,
      undecided: trap.signal.aborted || undefined,
    } as const;
    const [known] = process.env.KNACK_RUN_ID
      ? []
      : observe(here(), [event], { recall: flags.instincts, noteGreen: 500 });
    printDigest(run, flags, near?.startsWith('..') ? log : near, known);
    process.exitCode = run.exitCode;
  } finally {
    trap.release();
  }
}
