// The steps that give a job the repository's own Node, package manager and packages.
import { detectPackageManager, getPackageManagerVersion, readJson, type Tree } from '@nx/devkit';

const EXEC = { npm: 'npx', pnpm: 'pnpm exec', yarn: 'yarn', bun: 'bunx' };

export interface SetUp {
  /** What `actions/setup-node` is told. */
  node: string;
  install: string;
  /** Runs an installed program. */
  exec: string;
  usesUv: boolean;
}

export function findSetUp(tree: Tree): SetUp {
  const manager = detectPackageManager(tree.root);
  return {
    node: findNode(tree),
    install: installCommand(manager, tree),
    exec: EXEC[manager],
    usesUv: tree.exists('uv.lock'),
  };
}

/** A repository that names no Node gets the one that it is being worked on with. */
function findNode(tree: Tree): string {
  const { volta, engines } = readJson<Record<string, { node?: string } | undefined>>(tree, 'package.json');
  const file = [
    ['.nvmrc', '.node-version'].find((name) => tree.exists(name)),
    /^node(js)?\s/m.test(tree.read('.tool-versions', 'utf-8') ?? '') && '.tool-versions',
    (volta?.node ?? engines?.node) && 'package.json',
  ].find(Boolean);
  return file ? `node-version-file: ${file}` : `node-version: ${parseInt(process.versions.node)}`;
}

/** The newest version of a manager may refuse a lockfile of an older one. */
function installCommand(manager: keyof typeof EXEC, tree: Tree): string {
  if (manager === 'npm') return 'npm ci';
  const version = /^\d+\.\d+\.\d+/.exec(getPackageManagerVersion(manager, tree.root))?.[0] ?? 'latest';
  if (manager === 'yarn' && !version.startsWith('1.'))
    return 'npm install --global --force corepack && corepack enable && yarn install --immutable';
  return `npm install --global --force ${manager}@${version} && ${manager} install --frozen-lockfile`;
}
