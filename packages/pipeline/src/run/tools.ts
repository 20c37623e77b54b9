import { delimiter, join } from 'node:path';
import { type EngineCommandOptions, hideKeys } from '#core';
import { describeCommand } from '#disk';
import type { ToolUse } from '../plan/detect';
import { findPlugged, findInstalledTool } from '../tools/installed';

interface ToolCall {
  command: string[];
  options: EngineCommandOptions;
}

/** How to start one of a project's tools, or why it cannot be started. */
export function callOf(
  use: ToolUse,
  args: string[],
  site: { workspace: string; folder: string; dotenv?: Record<string, string> },
): ToolCall | { problem: string } {
  const { workspace, dotenv } = site;
  const { tool, cwd, folder = site.folder } = use;
  const { name, language } = tool;
  const plugged = findPlugged(tool, workspace, folder);
  const program = plugged ? process.execPath : findInstalledTool(tool, workspace, folder);
  if (!program) {
    const install = language.install(tool.package ?? name);
    return {
      problem: `${folder || 'The workspace'} is set up for ${name}, but it is not installed. Install it (${install}), or leave the stage out with the option "stages".`,
    };
  }
  // As if the project's environment were activated: pyright, for one, takes the libraries of the first `python`.
  const folders = [...language.programFolders(workspace, folder, process.env), process.env.PATH];
  const PATH = folders.filter(Boolean).join(delimiter);
  return {
    command: [program, ...(plugged ? [plugged.script] : []), ...args],
    options: {
      cwd: join(workspace, cwd),
      env: { ...dotenv, ...hideKeys(), ...language.env, ...tool.env, PATH },
      label: describeCommand([name, ...args]),
      reject: false,
    },
  };
}
