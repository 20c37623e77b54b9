// Prints what the packed product adds to a workspace that has only Nx. Build first.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, sep } from 'node:path';
import { install, pack, repository, scratchEnv } from './scratch.mjs';

const LARGEST = 12;
const BLOCK_BYTES = 512;
/** The innermost package of a path. npm's own files, such as `.bin`, belong to none. */
const PACKAGE = /^(?:.*\/)?node_modules\/(?:@[^/]+\/)?[^/.][^/]*/;

const scratch = mkdtempSync(join(tmpdir(), 'knack-weight-'));
try {
  const env = scratchEnv(scratch);
  const workspace = join(scratch, 'workspace');
  const { devDependencies } = JSON.parse(readFileSync(join(repository, 'package.json'), 'utf8'));
  const tarball = pack(scratch, env);
  mkdirSync(workspace);
  writeFileSync(join(workspace, 'package.json'), '{ "private": true }\n');
  install(workspace, env, `nx@${devDependencies.nx}`);
  const before = weighPackages(workspace);
  install(workspace, env, tarball);
  report(before, weighPackages(workspace), statSync(tarball).size);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

function weighPackages(workspace) {
  const packages = new Map();
  for (const entry of readdirSync(join(workspace, 'node_modules'), {
    recursive: true,
    withFileTypes: true,
  })) {
    const file = join(entry.parentPath, entry.name);
    const [folder] = PACKAGE.exec(relative(workspace, file).replaceAll(sep, '/')) ?? [];
    if (!folder || !entry.isFile()) continue;
    const { size, blocks } = statSync(file);
    const weight = { bytes: size, onDisk: blocks * BLOCK_BYTES, files: 1 };
    packages.set(folder, sum([weight, packages.get(folder) ?? sum([])]));
  }
  return packages;
}

function sum(weights) {
  const total = (key) => weights.reduce((subtotal, weight) => subtotal + weight[key], 0);
  return { bytes: total('bytes'), onDisk: total('onDisk'), files: total('files') };
}

function report(before, after, tarballBytes) {
  const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
  const nxAlone = sum([...before.values()]);
  const withUs = sum([...after.values()]);
  const growthOf = (key) => withUs[key] - nxAlone[key];
  console.log(`Nx alone: ${megabytes(nxAlone.onDisk)} on disk. Our tarball: ${megabytes(tarballBytes)}.`);
  console.log(
    `Added: ${megabytes(growthOf('onDisk'))} on disk (${megabytes(growthOf('bytes'))} of content), ` +
      `${growthOf('files')} files, ${after.size - before.size} packages. The largest:`,
  );
  const added = [...after].filter(([folder]) => !before.has(folder));
  added.sort(([, first], [, second]) => second.onDisk - first.onDisk);
  for (const [folder, { onDisk, files }] of added.slice(0, LARGEST)) {
    const name = folder.replace('node_modules/', '');
    console.log(`${megabytes(onDisk).padStart(9)} ${String(files).padStart(5)} files  ${name}`);
  }
}
