import { Sandbox } from './sandbox';

/** A command agent that keeps each prompt in $OUT, and does the next of its scripts at each call, or else the last. */
export function scripted(name: string, ...scripts: string[]) {
  const cases = scripts.map(
    (script, index) => `${index < scripts.length - 1 ? index + 1 : '*'}) ${script};;`,
  );
  const script = `echo ${name} >> $OUT/calls; n=$(grep -cx ${name} $OUT/calls); cat > $OUT/${name}-$n; case $n in ${cases.join(' ')} esac`;
  return { [name]: { type: 'command', command: ['sh', '-c', script] } };
}

/** A repository whose default agent is the first of these. */
export function withAgents(agents: object, files = {}, config = {}): Sandbox {
  const [defaultAgent] = Object.keys(agents);
  return Sandbox.repository({
    '.knack/config.json': JSON.stringify({ agents, defaultAgent, ...config }),
    ...files,
  });
}

export const promptOf = (box: Sandbox, call: string) => box.read(`../out/${call}`);
