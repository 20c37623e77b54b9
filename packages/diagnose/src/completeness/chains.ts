// A failed step keeps later steps from running, and so hides their errors.
import type { CommandLine, Commands } from '../command/behind';
import { categoryOf, findRunFile } from '../command/programs';
import type { Step } from '../command/steps';
import type { Category } from '../diagnosis';

const RUNNERS = /^(?:run-[sp]|npm-run-all2?|turbo|lerna|lage|moon|wireit|concurrently|g?make|just|task)$/;
const CONTINUES = /^(?:--continue(?:-on-error|=always)?|--no-bail)$/;

/** `reported` has the categories of the errors that were read. */
export function findChainGap(commands: Commands, reported: Category[]): string | undefined {
  const lines = joinCommands(commands);
  const path = followLastSteps(lines);
  const lastSteps = path.flatMap((line) => line.slice(-1));
  const runner = lastSteps.find((step) => isRunner(step) && !keepsGoing(step));
  if (runner) return `${nameOf(runner)} stops at the first failure`;

  const speakers = [...lastSteps, ...path.flat().filter(({ masked }) => masked)];
  if (speakers.some(({ looped, masked }) => looped && !masked)) return 'a loop stops at the first failure';
  const muffled = speakers.find(isMuffled);
  if (muffled) return `a pipe or a redirect may hide errors of ${nameOf(muffled)}`;

  const steps = lines.flat();
  const areScriptsKnown = steps.filter(callsScript).length < lines.length;
  const opened = new Set(lastSteps.slice(0, -1).filter(callsScript));
  const programs = steps.filter((step) => !opened.has(step));
  const hasReported = (step: Step) => {
    const rivals = programs.filter((other) => other !== step && !(areScriptsKnown && callsScript(other)));
    const isOnlySource = (category: Category) =>
      mayReport(step, category) && !rivals.some((rival) => mayReport(rival, category));
    return programs.length === 1 || reported.some(isOnlySource);
  };
  // In `a && b; c`, that c has reported says nothing of b.
  const skippable = path.flatMap((line) =>
    line.filter((_, index) => line[index - 1]?.masked && line[index - 1]?.after === '&&'),
  );
  const silent = [...lastSteps, ...skippable].find((step) => !opened.has(step) && !hasReported(step));
  return silent && `${nameOf(silent)} may not have run`;
}

/** An echo adds nothing where it repeats a given line, perhaps with other arguments. */
function joinCommands({ given, echoed }: Commands): CommandLine[] {
  const spell = (line: CommandLine) => ` ${line.map(nameOf).join(' ')} `;
  const known = given.map(spell);
  const isKnown = (line: CommandLine) => known.some((names) => names.includes(spell(line)));
  const fresh = echoed.filter((line) => line.some(isRunner) || !isKnown(line));
  // Such a runner has run each of its scripts, and only a chain inside a script can have stopped.
  const runsAll = [...given, ...fresh].flat().some((step) => isRunner(step) && keepsGoing(step));
  return [...given, ...fresh.filter((line) => !runsAll || line.length > 1 || line.some(isRunner))];
}

/** Leaves out the scripts of earlier steps: they have passed if a later step has reported. */
function followLastSteps(lines: CommandLine[]): CommandLine[] {
  const path: CommandLine[] = [];
  let earlierScripts = 0;
  for (const line of lines) {
    if (earlierScripts === 0) {
      path.push(line);
      const earlier = line.slice(0, -1).filter(callsScript);
      // Only package scripts are sure to be given in the order of their calls.
      if (earlier.some(({ script }) => script === undefined)) break;
      earlierScripts = earlier.length;
      continue;
    }
    // From here on it is not known whose script a line is.
    if (line.some(callsScript)) break;
    earlierScripts--;
  }
  return path;
}

function mayReport(step: Step, category: Category): boolean {
  if (callsScript(step) || isRunner(step)) return true;
  const file = findRunFile(step);
  const installed = file?.includes('node_modules/') ? /([\w-]+)(?:\.\w+)?$/.exec(file)?.[1] : undefined;
  const program = installed ?? step.program;
  const purpose = categoryOf({ ...step, program });
  if (purpose === category) return true;
  // A project's script may print in any tool's format, whatever its name.
  if (file && !installed && purpose !== 'test') return category !== 'test';
  if (program === 'biome') return category === 'format';
  return purpose === 'build' && category === 'typecheck';
}

function callsScript({ program, script }: Step): boolean {
  return script !== undefined || /^(?:nx|bash|sh|zsh)$|\.sh$/.test(program);
}

function isRunner({ program, script, packages }: Step): boolean {
  const hasManyPackages = packages.length > 1 || packages.some((name) => /[*[{!]|\.\.\./.test(name));
  return RUNNERS.test(program) || hasManyPackages || (program === 'yarn' && script === 'workspaces');
}

function keepsGoing({ program, args }: Step): boolean {
  if (program === 'concurrently') return !args.some((word) => /^(?:-k$|--kill-others)/.test(word));
  const hasShortFlag = /^(?:run-|npm-run-all)/.test(program) && args.includes('-c');
  return program === 'npm' || hasShortFlag || args.some((word) => CONTINUES.test(word));
}

function isMuffled({ filters, stdout, stderr }: Step): boolean {
  const isFiltered = filters.some(({ program }) => program !== 'tee' && program !== 'cat');
  return isFiltered || stdout !== undefined || stderr !== undefined;
}

function nameOf({ program, script }: Step): string {
  return script === undefined ? program : `${program} run ${script}`;
}
