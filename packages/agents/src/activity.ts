import { scrubberFor, type TaskContext } from '#core';

const LONGEST = 120;
/** The keys under which tools take the thing that they act on. */
const SUBJECTS = ['path', 'file_path', 'filePath', 'command', 'pattern', 'query', 'name'];

/** Tells the person who watches the run what an agent is doing. */
export function tellActivity({ logger, cwd, env, inputs }: TaskContext, tool: string, input?: unknown): void {
  const given = Object(input) as Record<string, unknown>;
  const subject = SUBJECTS.map((key) => given[key]).find((value) => typeof value === 'string') ?? '';
  // It is scrubbed before it is cut, so that no half of a secret gets through.
  const line = scrubberFor(env, inputs).text(`agent: ${tool} ${subject.replaceAll(`${cwd}/`, '')}`);
  logger.info(line.trimEnd().slice(0, LONGEST));
}
