// Which Nx task printed a line. Every output style names its tasks in one of a few ways.
import type { NxTask, Printers } from '../diagnosis';

const HEADING = /^\s*(?:(?:::group::|##\[group\])\S* )?(?:>|[✔✖] ) *nx run (\S+)/;
const LISTED = /^\s*- (?:nx run )?(\S+:\S(?:.*\S)?)$/;
const FAILED_LIST = /^Failed tasks:$|targets failed, including the following:$/;
const UNFINISHED_LIST = /^\s*Tasks (?:not run because .*|stopped before they finished):$/;
const REMARK = /^\s*(?:> +)?NX {2,}/;
const CONCLUSION =
  /^\s*(?:> +)?NX +(?:Successfully ran|Ran targets? |Running targets? .* (?:failed|did not complete)$)/;
const CACHED = /\[(?:local|remote) cache\]|\[existing outputs/;

/** The lines from `from` up to the next section's. Nx's own remarks have no task. */
interface Section {
  from: number;
  task?: NxTask;
  /** The lines had the project's name before them, so they are surely its own. */
  prefixed?: boolean;
}

/** Where the lines of one prefix start and end, once the prefix is gone. */
export interface PrefixedLines {
  name: string;
  from: number;
  to: number;
}

export class NxTasks {
  readonly failed: NxTask[] = [];
  /** The tasks that did not run to their end, by the last command that concluded. A task may have run an Nx too. */
  unfinished: NxTask[] = [];
  /** Nx said how the command ended, so all its tasks have had their turn. */
  concluded = false;
  private readonly sections: Section[] = [];
  private readonly interleaved: boolean;
  private failedIds?: Set<string>;

  constructor(
    private readonly lines: readonly string[],
    prefixed: readonly PrefixedLines[] = [],
  ) {
    this.readHeadings();
    this.interleaved = prefixed.length === 0 && this.hasSilentFailure();
    const started = this.sections.flatMap(({ task }) => task ?? []);
    const byProject = new Map([...started, ...this.failed].map((task) => [task.project, task]));
    for (const { name, from, to } of prefixed) {
      const task = byProject.get(name);
      if (task) this.sections.push({ from: to }, { from, task, prefixed: true });
    }
    // Where two sections start on one line, the one that has a task must be found.
    this.sections.sort((a, b) => a.from - b.from || Number(!!a.task) - Number(!!b.task));
  }

  get isEmpty(): boolean {
    return this.sections.length + this.failed.length === 0;
  }

  /** The project under whose heading or prefix a line stands. */
  projectAt(index: number): string | undefined {
    return this.sectionAt(index)?.task?.project;
  }

  /** The tasks that may have printed an error on this line. */
  printersOf(index: number): Printers {
    const section = this.sectionAt(index);
    if (section && !section.task) return { tasks: [], sure: false };
    const heading = section?.task;
    const fits = heading && (this.failed.length === 0 || this.hasFailed(heading));
    if (heading && (section.prefixed || (fits && !this.interleaved))) return { tasks: [heading], sure: true };
    return { tasks: this.failed, sure: this.failed.length === 1 };
  }

  /** Each task that has a heading, with what stands below it. This is exact for the style "static". */
  split(): (NxTask & { failed: boolean; cached: boolean; output: string })[] {
    return this.sections.flatMap(({ from, task }, index) => {
      if (!task) return [];
      const output = this.lines.slice(from + 1, this.sections[index + 1]?.from).join('\n');
      return { ...task, failed: this.hasFailed(task), cached: CACHED.test(this.lines[from] ?? ''), output };
    });
  }

  private readHeadings(): void {
    let list: NxTask[] | undefined;
    for (const [from, line] of this.lines.entries()) {
      if (line === '') continue;
      const listed = list && LISTED.exec(line)?.[1];
      if (listed) list?.push(taskOf(listed));
      else list = this.findListBelow(line);

      const id = line.includes('nx run ') ? HEADING.exec(line)?.[1] : undefined;
      if (id) this.sections.push({ from, task: taskOf(id) });
      else if (line.includes('NX  ') && REMARK.test(line)) this.sections.push({ from });
      if (!line.includes('NX ') || !CONCLUSION.test(line)) continue;
      this.concluded = true;
      this.unfinished = [];
    }
  }

  private findListBelow(line: string): NxTask[] | undefined {
    if (FAILED_LIST.test(line)) return this.failed;
    return UNFINISHED_LIST.test(line) ? this.unfinished : undefined;
  }

  /** A task that failed says something. If the next heading comes first, the tasks are printing side by side. */
  private hasSilentFailure(): boolean {
    return this.sections.some(({ from, task }, index) => {
      const next = this.sections[index + 1];
      if (!task || !next?.task || !this.hasFailed(task)) return false;
      return this.lines.slice(from + 1, next.from).every((line) => line === '' || line.startsWith('> '));
    });
  }

  private hasFailed({ project, target }: NxTask): boolean {
    this.failedIds ??= new Set(this.failed.map((task) => `${task.project}:${task.target}`));
    return this.failedIds.has(`${project}:${target}`);
  }

  private sectionAt(index: number): Section | undefined {
    let [low, high] = [-1, this.sections.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.sections[middle]?.from ?? Infinity) <= index) low = middle;
      else high = middle;
    }
    return this.sections[low];
  }
}

/** A heading quotes a name that has a colon in it, and a list does not. */
function taskOf(id: string): NxTask {
  const [, quoted, plain = '', target = ''] = /^(?:"([^"]*)"|([^:]*)):?(.*)$/.exec(id) ?? [];
  return { project: quoted ?? plain, target: target.replaceAll('"', '') };
}
