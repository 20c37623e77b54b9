// The command lines that a run has gone through: its own, those behind it, and those that its output echoes.
import type { Run } from '../diagnosis';
import { plainText } from '../text/plain-text';
import { type Step, stepsOf } from './steps';

/** As npm, Nx, Yarn and pnpm announce a command. A number after the sign starts an excerpt of code. */
const ECHO = /^(?:[>$]|[\w@./-]+ [\w:-]+\$) (?!nx run |NX |\d)([\w./"(].*)/;
/** npm names the package and the script on the line above the script's text. */
const SCRIPT_HEADING = /^> (?:\S*@\S* )?(\S+)(?: (?:\/|[A-Z]:).*)?$/;
const MOST_ECHOES = 200;

/** The steps of a command line that can fail a check. */
export type CommandLine = Step[];

export interface Commands {
  /** The run's command, then the lines behind it. */
  given: CommandLine[];
  echoed: CommandLine[];
}

interface Echo {
  command: string;
  script?: string;
}

export function listCommands({ command, behind = [] }: Run, lines: string[]): Commands {
  const echoes = readEchoes(lines);
  const started = new Set(echoes.map(({ script }) => script));
  const called = [command, ...behind, ...echoes.map((echo) => echo.command)].flatMap(parseLine);
  const passed = new Set<string>();
  const echoed = echoes.map((echo) => {
    // A script named "pretest" has passed once "test" starts, and until then it keeps "test" waiting.
    const main = called.find(({ script }) => script !== undefined && echo.script === `pre${script}`)?.script;
    if (main === undefined) return echo.command;
    if (!started.has(main)) return `${echo.command} && npm run ${main}`;
    passed.add(echo.command);
    return echo.command;
  });
  const parseOpen = (texts: readonly string[]) =>
    texts
      .filter((text) => !passed.has(text))
      .map(parseLine)
      .filter((steps) => steps.length > 0);
  // Nx prints a failed task's output twice.
  return { given: parseOpen([command, ...behind]), echoed: parseOpen([...new Set(echoed)]) };
}

export function listSteps({ given, echoed }: Commands): Step[] {
  return [...given, ...echoed].flat();
}

function readEchoes(lines: string[]): Echo[] {
  const echoes: Echo[] = [];
  let script: string | undefined;
  for (let index = 0; index < lines.length && echoes.length < MOST_ECHOES; index++) {
    const line = lines[index] as string;
    const heading = lines[index + 1]?.startsWith('> ') ? SCRIPT_HEADING.exec(line)?.[1] : undefined;
    const command = heading === undefined ? ECHO.exec(line)?.[1] : undefined;
    if (command !== undefined) echoes.push({ command, script });
    script = heading;
  }
  return echoes;
}

function parseLine(command: string): CommandLine {
  return stepsOf(plainText(command)).filter(
    ({ role, piped, expected }) => !piped && (role === 'work' || (role !== 'utility' && !expected)),
  );
}
