import type { PrefixedLines } from './nx-tasks';

/** Prefixes that their shape gives away. The group names the task. */
const RUNNER_PREFIX = new RegExp(
  `^(?:${[
    /\[?\d{4}-\d\d-\d\dT[\d:.]{8,16}Z\]?()/, // CI logs
    /([^\t]{1,80})\t[^\t]{1,80}\t\ufeff?\d{4}-\d\d-\d\dT[\d:.]{8,16}Z/, // gh run view --log
    /(#\d{1,3}) \d+\.\d+/, // docker build
    /(\[[^\]]{1,60}\]) {1,3}\|/, // act
    /([a-z][\w.-]{0,60}[-_]\d{1,2}) {1,30}\|/, // docker compose
    /(\[\d\])/, // concurrently
    /([\w@/.-]{1,60}:[a-z][a-z:-]{1,30}(?<!:error|:warning|:note)):/, // turbo
    /((?:\.|[\w.@-]{1,40}\/[\w./@-]{1,60}) [a-z][a-z\d:-]{1,30}(?<! error| warning)):/, // pnpm
  ]
    .map(({ source }) => source)
    .join('|')})(?: |$)`,
);
const NAME_PREFIX = /^([\w@][\w@/.-]{0,80}):(?: |$)/;
const NX_TASK = /^(?:> nx run|-) "?([\w@][\w@/.-]*)"?:[\w"]/;
const NOT_A_TASK = /^(?:error|warning|warn|note|help|hint|info|fatal|remote|debug|[A-Z].*)$|\.\w+$/;

/** Strips the prefixes that task runners put on lines, and brings each task's interleaved lines together. */
export function removePrefixes(lines: string[], programs: string[], groups: PrefixedLines[] = []): string[] {
  const names = taskNames(lines, programs);
  const result: string[] = [];
  const tasks = new Map<string, string[]>();
  const flush = () => {
    for (const [name, own] of tasks) {
      if (names.has(name)) {
        groups.push({ name, from: result.length, to: result.length + own.length + 1 });
        // It stands where a task's heading would.
        result.push('');
      }
      for (const line of own) result.push(line);
    }
    tasks.clear();
  };
  for (const line of lines) {
    const match = prefixOf(line, names);
    if (match) {
      const task = match.slice(1).join('');
      const own = tasks.get(task) ?? [];
      own.push(line.slice(match[0].length));
      tasks.set(task, own);
    } else if (line !== '' || tasks.size === 0) {
      if (tasks.size > 0) flush();
      result.push(line);
    }
  }
  flush();
  return result;
}

function prefixOf(line: string, names: Set<string>): RegExpExecArray | null {
  if (line === '' || line[0] === ' ') return null;
  const named = names.size > 0 ? NAME_PREFIX.exec(line) : null;
  return named && names.has(named[1] ?? '') ? named : RUNNER_PREFIX.exec(line);
}

/** `name: ` is too common to strip on sight: Nx must have named the project, or it must start nearly every line. */
function taskNames(lines: string[], programs: string[]): Set<string> {
  const names = new Set<string>();
  for (const line of lines) {
    const name = line.startsWith('> nx') || line.startsWith('- ') ? NX_TASK.exec(line)?.[1] : undefined;
    if (name) names.add(name);
  }
  const sample = lines.slice(0, 50).filter(Boolean);
  const prefixes = sample
    .flatMap((line) => NAME_PREFIX.exec(line)?.[1] ?? [])
    .filter((name) => !NOT_A_TASK.test(name) && !programs.includes(name));
  const ownWords = sample.every((line) =>
    /^\S+: (?:line \d|\d+:|cannot |\*\*\*)|No such file|denied/.test(line),
  );
  if (prefixes.length >= Math.max(3, sample.length * 0.8) && !ownWords)
    for (const name of prefixes) names.add(name);
  return names;
}
