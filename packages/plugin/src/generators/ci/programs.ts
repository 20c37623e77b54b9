// The coding programs are handed a key, so CI takes them from a lockfile. Under .github, no repair can change it.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { logger, type Tree, writeJson } from '@nx/devkit';
import { expression } from './expressions';

export const PROGRAMS_FOLDER = '.github/knack';

/** Without the registry's address, a lockfile made behind a mirror also works in CI. */
const LOCK_FLAGS = ['--package-lock-only', '--save-exact', '--omit-lockfile-registry-resolved', '--no-audit'];

/** npm 12 runs only the install scripts that are named. */
export function writeProgramsManifest(tree: Tree, programs: string[]): void {
  writeJson(tree, `${PROGRAMS_FOLDER}/package.json`, {
    description: 'The coding programs that CI installs for knack heal.',
    private: true,
    allowScripts: Object.fromEntries(programs.map((program) => [program, true])),
  });
}

/** Adds the newest versions to the manifest, once that is on disk. Nothing is installed. */
export function lockPrograms(root: string, programs: string[]): void {
  const command = ['npm install', ...LOCK_FLAGS, ...programs].join(' ');
  const { status } = spawnSync(command, { cwd: join(root, PROGRAMS_FOLDER), shell: true, stdio: 'inherit' });
  if (status === 0) return;
  logger.warn(
    `The files are written, but npm made no lockfile for the agents, and CI needs one. In ${PROGRAMS_FOLDER}, run: ${command}`,
  );
}

export function renderProgramsStep(programs: string[], condition: string): string {
  if (programs.length === 0) return '';
  return `
      # A step of its own, so that no secret reaches the install scripts of ${programs.join(', ')}.
      - name: Install the agents
        if: ${expression(condition)}
        continue-on-error: true
        run: |
          cp -r ${PROGRAMS_FOLDER} "$RUNNER_TEMP/agents"
          cd "$RUNNER_TEMP/agents"
          npm ci
          echo "$PWD/node_modules/.bin" >> "$GITHUB_PATH"`;
}
