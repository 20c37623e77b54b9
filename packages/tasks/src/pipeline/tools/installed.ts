import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Tool } from './tool';

const EXTENSIONS = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];

/** The path of the program that a project's tool is run with, if it is installed. */
export function findProgram(
  { name, language }: Tool,
  workspace: string,
  folder: string,
  env = process.env,
): string | undefined {
  return language
    .programFolders(workspace, folder, env)
    .flatMap((bin) => EXTENSIONS.map((extension) => join(bin, name + extension)))
    .find((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
}

/** The version of the npm package that a program in `node_modules/.bin` belongs to. */
export function packageVersion(tool: Tool, program: string): string | undefined {
  const manifest = join(dirname(program), '..', tool.package ?? tool.name, 'package.json');
  if (!existsSync(manifest)) return undefined;
  return (JSON.parse(readFileSync(manifest, 'utf8')) as { version?: string }).version;
}
