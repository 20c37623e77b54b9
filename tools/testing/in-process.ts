// Runs the product's source in the test's own process, which spares a start of Node for each command.

export interface Printed {
  stdout: string;
  stderr: string;
  text: string;
}

/** Gives some work a folder and an environment, as a process of its own would have, and collects what it prints. */
export async function asIfAlone<T>(
  { cwd, env }: { cwd: string; env: NodeJS.ProcessEnv },
  work: () => Promise<T>,
): Promise<Printed & { value: T }> {
  const printed = { stdout: '', stderr: '' };
  const saved = { cwd: process.cwd(), env: { ...process.env } };
  const streams = (['stdout', 'stderr'] as const).map((name) => {
    const { write, isTTY } = process[name];
    const collect = (chunk: unknown) => Boolean((printed[name] += String(chunk))) || true;
    Object.assign(process[name], { write: collect, isTTY: false });
    return { name, write, isTTY };
  });
  process.chdir(cwd);
  setEnvironment(env);
  try {
    const value = await work();
    return { value, ...printed, text: printed.stdout + printed.stderr };
  } finally {
    for (const { name, ...own } of streams) Object.assign(process[name], own);
    process.chdir(saved.cwd);
    setEnvironment(saved.env);
  }
}

/** A `knack` command. Only the binary can show what a signal or a kill does. */
export async function callKnack(place: { cwd: string; env: NodeJS.ProcessEnv }, args: string[]) {
  const { program } = await import('../../packages/cli/src/program');
  const { reportFailure } = await import('../../packages/cli/src/failure');
  const { value, ...printed } = await asIfAlone(place, async () => {
    const { argv } = process;
    process.argv = [process.execPath, 'knack', ...args];
    await program.parseAsync(process.argv).catch(reportFailure);
    const status = Number(process.exitCode ?? 0);
    Object.assign(process, { argv, exitCode: undefined });
    return status;
  });
  return { status: value, ...printed };
}

function setEnvironment(env: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
}
