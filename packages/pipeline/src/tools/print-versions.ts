// A `runtime` input of the pipeline: print-versions <folder> <tool>...
// Installed tools are ignored files, which Nx does not hash, and they need not match any lockfile.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listFolder } from '#disk';
import { tools } from '.';
import { findPlugged, findInstalledTool, packageVersion } from './installed';
import type { Tool } from './tool';

const [folder = '.', ...names] = process.argv.slice(2);
const lines = tools
  .filter(({ name }) => names.includes(name))
  .map((tool) => `${tool.name} ${versionOf(tool)}`);
process.stdout.write(`${lines.join('\n')}\n`);

function versionOf(tool: Tool): string {
  const where = [process.cwd(), folder === '.' ? '' : folder] as const;
  const plugged = findPlugged(tool, ...where);
  if (plugged) return `${plugged.version} on Node ${process.versions.node}`;
  const program = findInstalledTool(tool, ...where);
  if (!program) return 'missing';
  const environment = tool.language
    .programFolders(...where, process.env)
    .map((bin) => dirname(bin))
    .find((above) => existsSync(join(above, 'pyvenv.cfg')));
  const libraries = environment ? distributionsOf(environment).join(' ') : '';
  if (dirname(dirname(program)) === environment) return libraries;
  const version = packageVersion(tool, program);
  if (version) return `${version} on Node ${process.versions.node}`;
  return spawnSync(program, ['--version'], { encoding: 'utf8' }).stdout + libraries;
}

/** Every package with its version, because tests and type checks also read the libraries. */
function distributionsOf(environment: string): string[] {
  const pythons = listFolder(join(environment, 'lib')).filter((name) => name.startsWith('python'));
  const sites = ['Lib', ...pythons.map((name) => `lib/${name}`)];
  const installed = sites.flatMap((site) => listFolder(join(environment, site, 'site-packages')));
  return [...pythons, ...installed.filter((name) => /\.(dist|egg)-info$/.test(name))].sort();
}
