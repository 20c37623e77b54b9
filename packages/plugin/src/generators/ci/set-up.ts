// The steps that give a job the repository's own Node, package manager and packages.
import {
  detectPackageManager,
  getPackageManagerVersion,
  type PackageManager,
  readJson,
  type Tree,
} from '@nx/devkit';
import { ACTIONS } from './actions';

export interface SetUp {
  /** What `actions/setup-node` is told. */
  node: string;
  manager: PackageManager;
  managerVersion: string;
  /** Whether `packageManager` in package.json names the version. */
  isManagerDeclared: boolean;
  usesUv: boolean;
}

interface Manifest {
  packageManager?: string;
  volta?: { node?: string };
  engines?: { node?: string };
}

/** What runs an installed program. */
export const EXEC = { npm: 'npx', pnpm: 'pnpm exec', yarn: 'yarn', bun: 'bunx' };

export function findSetUp(tree: Tree): SetUp {
  const manifest = readJson<Manifest>(tree, 'package.json');
  const manager = detectPackageManager(tree.root);
  return {
    node: findNode(tree, manifest),
    manager,
    managerVersion: /^\d+\.\d+\.\d+/.exec(getPackageManagerVersion(manager, tree.root))?.[0] ?? 'latest',
    isManagerDeclared: manifest.packageManager?.startsWith(`${manager}@`) === true,
    usesUv: tree.exists('uv.lock'),
  };
}

export function renderToolSteps(setUp: SetUp): string {
  return `${renderManagerStep(setUp)}
      - uses: ${ACTIONS.setUpNode}
        id: node
        with:
          ${setUp.node}
          package-manager-cache: false`;
}

export function renderInstallSteps(setUp: SetUp): string {
  const python = `
      - uses: ${ACTIONS.setUpUv}
      - run: uv sync --locked --all-packages`;
  return `${setUp.usesUv ? python : ''}
      - name: Install
        run: ${chooseInstallCommand(setUp)}`;
}

/** A repository that names no Node gets the one that it is being worked on with. */
function findNode(tree: Tree, { volta, engines }: Manifest): string {
  const file = [
    ['.nvmrc', '.node-version'].find((name) => tree.exists(name)),
    /^node(js)?\s/m.test(tree.read('.tool-versions', 'utf-8') ?? '') && '.tool-versions',
    (volta?.node ?? engines?.node) && 'package.json',
  ].find(Boolean);
  return file ? `node-version-file: ${file}` : `node-version: ${parseInt(process.versions.node)}`;
}

/** The newest version of a manager may refuse a lockfile of an older one. */
function renderManagerStep({ manager, managerVersion, isManagerDeclared }: SetUp): string {
  // Both actions read `packageManager`, and pnpm's refuses a second version beside it.
  const renderVersion = (input: string) =>
    isManagerDeclared ? '' : `\n        with:\n          ${input}: ${managerVersion}`;
  switch (manager) {
    case 'npm':
      return '';
    case 'pnpm':
      return `\n      - uses: ${ACTIONS.setUpPnpm}${renderVersion('version')}`;
    case 'bun':
      return `\n      - uses: ${ACTIONS.setUpBun}${renderVersion('bun-version')}`;
    case 'yarn':
      // The runner has Yarn 1, which follows a `yarnPath`. It has Corepack too, which Node 25 and later lack.
      return isManagerDeclared ? '\n      - run: corepack enable' : '';
  }
}

function chooseInstallCommand({ manager, managerVersion }: SetUp): string {
  if (manager === 'npm') return 'npm ci';
  if (manager === 'yarn' && !managerVersion.startsWith('1.')) return 'yarn install --immutable';
  return `${manager} install --frozen-lockfile`;
}
