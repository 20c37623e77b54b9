// Finds the target that already runs a tool, whatever that target is called.
import type { Files } from '../tools/files';
import type { Tool } from '../tools/tool';
import { commandsOf, effectOf } from './effect';
import type { Project, Stage } from './project';

/** Such a target runs the tool for another purpose than to check, or never ends. */
const OTHER_NAME =
  /(^|[:._-])(watch|dev|serve|start|ui|debug|bench|benchmark|e2e|update|fix|write|clean)([:._-]|$)|--/;
const OTHER_COMMAND = /\s(--watch(All)?|-w|--ui|-u|--update(Snapshot)?|watch|bench|dev)(=true)?(\s|$)/;
/** What makes a run of a tool that can also do other things one of this stage. */
const SIGNS: Record<string, Partial<Record<Stage, RegExp>>> = {
  biome: { format: /\b(format|check|ci)\b/, lint: /\b(lint|check|ci)\b/ },
  ruff: { format: /\bformat\b/, lint: /\bcheck\b/ },
};

/** Of several, the one with the shortest name: the others tend to be its variants. */
export function findRunner(files: Files, project: Project, stage: Stage, tool: Tool): string | undefined {
  // Such a project's scripts tend to check the projects below it too.
  if (project.holdsOthers) return undefined;
  const runners = Object.keys(project.targets).filter(
    (target) =>
      runsTool(files, project, target, { stage, tool }) && isPlainCheck(files, project, stage, target),
  );
  const isBuild = (target: string) => Number(/^(build|compile)\b/.test(target));
  return runners.sort((a, b) => isBuild(a) - isBuild(b) || a.length - b.length)[0];
}

/** Whether a target ends by itself, leaves the sources alone, and is not of a special kind such as end-to-end. */
function isPlainCheck(files: Files, project: Project, stage: Stage, target: string): boolean {
  if (project.targets[target]?.continuous || OTHER_NAME.test(target)) return false;
  if (commandsOf(files, project, { target }).some((command) => OTHER_COMMAND.test(command))) return false;
  return effectOf(files, project, stage, { target }) !== 'writes';
}

export function runsTool(
  files: Files,
  project: Project,
  target: string,
  { stage, tool }: { stage: Stage; tool: Tool },
): boolean {
  if (tool.executors?.test(project.targets[target]?.executor ?? '')) return true;
  const program = new RegExp(`(^|[\\s/])(vue-)?${tool.name}(\\.[cm]?js)?(\\s|$)`);
  const sign = SIGNS[tool.name]?.[stage];
  return commandsOf(files, project, { target }).some(
    (command) => program.test(command) && (!sign || sign.test(command)),
  );
}
