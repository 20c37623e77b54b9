import { posix } from 'node:path';
import { tools } from '../tools';
import { type Files, upFrom } from '../tools/files';
import type { Tool, Usage } from '../tools/tool';
import type { Project, Stage } from './project';

/** `nx reset` clears it, and every Nx workspace ignores it. */
const SCRATCH = '.nx/workspace-data/knack';

export interface ToolUse extends Usage {
  tool: Tool;
  /** The file with its settings. With none, the tool is only a dependency. */
  config?: string;
  /** Where the tool is looked for, if not in the project that it runs for. */
  folder?: string;
}

/** The tools that a project is set up for in one stage, one for each of its languages unless `withRivals`, or why there is none. */
export function detectTools(
  files: Files,
  project: Project,
  stage: Stage,
  { changedOnly = false, withRivals = false } = {},
): ToolUse[] | { reason: string } {
  const { folder, holdsOthers } = project;
  if (holdsOthers && !changedOnly)
    return { reason: 'a tool run here would also check the projects below this one' };
  // A formatter also takes the changed Markdown and JSON of a project in another language.
  const candidates = changedOnly
    ? tools.filter(({ stages }) => stages[stage])
    : toolsFor(files, project, stage);
  const ranked = candidates
    .flatMap((tool) => setupOf(files, folder, tool) ?? [])
    .sort((a, b) => a.distance - b.distance);
  const usages = ranked
    .filter((one) => withRivals || one === ranked.find(({ tool }) => tool.language === one.tool.language))
    .flatMap(({ tool, config }) => {
      const usage = tool.stages[stage]?.({ files, folder, config, scratch: posix.join(SCRATCH, folder) });
      return usage ? [{ tool, config, ...usage }] : [];
    });
  const usable = usages.filter((usage) => 'check' in usage);
  if (usable.length > 0) return usable;
  const names = candidates.map(({ name }) => name).join(' or ');
  const unset = names ? `not set up for ${names}` : 'no JavaScript, TypeScript or Python';
  return { reason: usages.find((usage) => 'skip' in usage)?.skip ?? unset };
}

/** The tools that could check a stage in the project's languages. */
export function toolsFor(files: Files, { folder }: Project, stage: Stage): Tool[] {
  return tools.filter(({ stages, language }) => stages[stage] && files.holds(folder, language.sources));
}

/** The files of one folder that hold a tool's settings. */
export function configsIn(files: Files, folder: string, { configs, sections = {} }: Tool): string[] {
  const hasSection = (name: string) => {
    const mark = Object.hasOwn(sections, name) ? sections[name] : undefined;
    const file = posix.join(folder, name);
    return mark instanceof RegExp ? mark.test(files.text(file)) : !!mark?.(files.json(file));
  };
  const names = files.namesIn(folder);
  return [...names.filter((name) => configs.test(name)), ...names.filter(hasSection)].map((name) =>
    posix.join(folder, name),
  );
}

/** Settings count for more than being a dependency, and the nearer the more. */
function setupOf(files: Files, folder: string, tool: Tool) {
  const { needs } = tool;
  const folders = needs === 'a config in the project' ? [folder] : upFrom(folder);
  for (const [distance, up] of folders.entries()) {
    const [config] = configsIn(files, up, tool);
    if (config) return { tool, config, distance };
  }
  if (needs) return undefined;
  const listed = folders.findIndex((up) => isDeclaredIn(files, up, tool));
  return listed < 0 ? undefined : { tool, config: undefined, distance: folders.length + listed };
}

export function isDeclaredIn(files: Files, folder: string, tool: Tool): boolean {
  const { language } = tool;
  return files
    .namesIn(folder)
    .filter((name) => language.manifests.test(name))
    .some((name) => language.dependsOn(files, posix.join(folder, name), tool.package ?? tool.name));
}
