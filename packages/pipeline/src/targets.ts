import { posix, relative, sep } from 'node:path';
import { describeCommand, isWithin } from '#disk';
import { detectTools, type ToolUse } from './plan/detect';
import { WHOLE_PROJECT } from './plan/inputs';
import { settingsInputs } from './plan/key';
import type { Project, Stage, Target } from './plan/project';
import { type Files, pathFrom, upFrom } from './tools/files';
import { findInstalledTool } from './tools/installed';

const STAGE_OF: Record<string, Stage> = {
  format: 'format',
  lint: 'lint',
  typecheck: 'typecheck',
  'test-fast': 'test',
  'test-all': 'test',
};

interface ProposedTarget {
  targets: Record<string, Target>;
  /** For each target that is left out, and for each that needs something installed. */
  notes: string[];
}

/** The stages that a project's tools can supply, as targets. It proposes none that the project has. */
export function proposeTargets(files: Files, project: Project): ProposedTarget {
  const proposal: ProposedTarget = { targets: {}, notes: [] };
  for (const [name, stage] of Object.entries(STAGE_OF)) {
    const uses = detectTools(files, project, stage);
    if (Object.hasOwn(project.targets, name)) proposal.notes.push(`${name} exists, and is kept`);
    else if (!Array.isArray(uses)) proposal.notes.push(`${name} is left out: ${uses.reason}`);
    else {
      const withCoverage = name === 'test-all';
      proposal.targets[name] = targetOf(files, project, uses, stage, withCoverage);
      const needs = withCoverage ? uses.flatMap(({ coverage }) => coverage?.needs ?? []) : [];
      if (needs.length > 0) proposal.notes.push(`${name} needs ${needs.join(' and ')} installed`);
    }
  }
  return proposal;
}

function targetOf(
  files: Files,
  project: Project,
  uses: ToolUse[],
  stage: Stage,
  withCoverage: boolean,
): Target {
  const coverage = posix.join('coverage', project.folder);
  const cwd = uses[0]?.cwd ?? '';
  const env: Record<string, string> = {};
  const lines = (argsOf: (use: ToolUse) => string[][]) =>
    uses.flatMap((use) =>
      argsOf(use).map((args) => {
        const line = describeCommand([programFrom(use.cwd, files, project, use), ...args]);
        return use.cwd === cwd ? line : `${describeCommand(['cd', pathFrom(cwd, use.cwd)])} && ${line}`;
      }),
    );
  const checks = lines((use) => {
    const to = pathFrom(use.cwd, uses.length > 1 ? `${coverage}/${use.tool.name}` : coverage);
    Object.assign(env, use.tool.language.env, use.tool.env, withCoverage && use.coverage?.env?.(to));
    return withCoverage && use.coverage ? [use.coverage.args(to)] : use.check;
  });
  // Nx hashes the versions of npm's packages by itself.
  const versions = uses
    .filter(({ tool }) => tool.language.locks)
    .map((use) => ({ runtime: describeCommand([programFrom('', files, project, use), '--version']) }));
  return {
    executor: 'nx:run-commands',
    cache: true,
    inputs: [
      WHOLE_PROJECT,
      ...(stage === 'format' ? [] : ['^default']),
      ...settingsInputs(files, project, uses),
      ...versions,
    ],
    outputs: withCoverage ? [`{workspaceRoot}/${coverage}`] : [],
    options: {
      ...(checks.length === 1 ? { command: checks[0] } : { commands: checks, parallel: false }),
      ...(cwd && { cwd }),
      ...(Object.keys(env).length > 0 && { env }),
    },
  };
}

/** Nx puts `node_modules/.bin` on the PATH, but no virtual environment. */
function programFrom(cwd: string, files: Files, { folder }: Project, { tool }: ToolUse): string {
  const program = findInstalledTool(tool, files.root, folder, {});
  const path = program && relative(files.root, program).replaceAll(sep, '/');
  const isOnPath = !path || upFrom(cwd).some((up) => isWithin(posix.join(up, 'node_modules/.bin'), path));
  return isOnPath ? tool.name : pathFrom(cwd, path);
}
