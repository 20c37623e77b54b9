import { existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { readFileText } from '#disk';
import { upFrom } from './files';
import type { Tool } from './tool';

interface PnpApi {
  resolveToUnqualified(request: string, issuer: string): string;
}

interface Manifest {
  version: string;
  bin?: string | Record<string, string>;
}

const EXTENSIONS = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];

/** The path of the program that a project's tool is run with, if it is installed. */
export function findInstalledTool(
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
  return (JSON.parse(readFileText(manifest)) as { version?: string }).version;
}

/** Under Yarn's Plug'n'Play there is no `node_modules`, and Node is asked for a tool's script. */
export function findPlugged(
  tool: Tool,
  workspace: string,
  folder: string,
): { script: string; version: string } | undefined {
  if (!process.versions.pnp || tool.language.locks) return undefined;
  const name = tool.package ?? tool.name;
  const { resolveToUnqualified } = createRequire(__filename)('pnpapi') as PnpApi;
  for (const up of upFrom(folder)) {
    let installed;
    try {
      installed = resolveToUnqualified(name, join(workspace, up, 'package.json'));
    } catch {
      // A folder further up may declare it.
      continue;
    }
    const { bin, version } = JSON.parse(readFileText(join(installed, 'package.json'))) as Manifest;
    const script = typeof bin === 'string' ? bin : bin?.[tool.name];
    return script ? { script: join(installed, script), version } : undefined;
  }
  return undefined;
}
