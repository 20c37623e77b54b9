// A supplied tool has no `dependsOn`, so the builds that it needs are worked out here.
import { posix } from 'node:path';
import { isWithin } from '#disk';
import type { Files } from '../tools/files';
import { interpolate } from './key';
import type { StagePlan } from './plan';
import type { Project, Target } from './project';

const USUAL_OUTPUTS = ['dist', 'build', 'lib', 'out'];
const ENTRY_KEYS = ['main', 'module', 'types', 'typings', 'exports'];

/** Has each supplied stage wait for the dependencies that are imported from what they build. */
export function withBuilds(
  files: Files,
  plans: StagePlan[],
  dependencies: Project[],
  targetDefaults: Record<string, unknown> = {},
): StagePlan[] {
  const buildable = dependencies.filter(({ targets }) => Object.hasOwn(targets, 'build'));
  return plans.map((plan) => {
    if (plan.by !== 'tools' || plan.stage === 'format') return plan;
    const { dependsOn = [] } = Object(targetDefaults[plan.stage]) as Target;
    const needed = buildable.filter((one) => dependsOn.includes('^build') || isImportedBuilt(files, one));
    return { ...plan, builds: needed.map(({ name }) => name) };
  });
}

function isImportedBuilt(files: Files, project: Project): boolean {
  const { folder, targets } = project;
  const { outputs, options = {} } = targets.build as Target;
  const declared = outputs?.flatMap(
    (output) =>
      interpolate(output, project, options)?.replace(/^\{workspaceRoot\}\/|\/[^/]*[*{].*$/g, '') ?? [],
  );
  const written = declared ?? USUAL_OUTPUTS.map((name) => posix.join(folder, name));
  const manifest = files.json(posix.join(folder, 'package.json'));
  const entries = ENTRY_KEYS.flatMap((key) => stringsIn(manifest[key])).map((path) =>
    posix.join(folder, path),
  );
  return entries.some((entry) => written.some((output) => isWithin(output, entry)));
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
