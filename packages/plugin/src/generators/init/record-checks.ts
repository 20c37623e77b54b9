import { createProjectGraphAsync, readNxJson, type Tree } from '@nx/devkit';
import type { RecordedChecks } from '#config';
import { CONFIG_FILE, messageOf } from '#disk';
import { discoverChecks } from '#pipeline';
import { Files, STAGES } from '#stages';
import { oneLine, renderColumns } from '#terminal';
import { projectsOf } from '../../inference/graph';
import { setInJson } from '../edit-file';
import { configOf } from '../workspace';

/** Finds the workspace's checks and records them, unless some are recorded already. Says what it did. */
export async function recordChecks(tree: Tree): Promise<string[]> {
  if (configOf(tree).checks) return [];
  let discovery;
  try {
    const projects = [...projectsOf(await createProjectGraphAsync()).values()];
    discovery = discoverChecks(
      new Files(tree.root),
      projects,
      Object.keys(readNxJson(tree)?.targetDefaults ?? {}),
    );
  } catch (error) {
    return [
      oneLine(`No checks were recorded: ${messageOf(error)} When that is mended, run: nx g nx-knack:init`),
    ];
  }
  const { checks, source, notes } = discovery;
  if (Object.keys(checks).length === 0) return notes.map((note) => oneLine(note));

  setInJson(tree, CONFIG_FILE, ['checks'], checks);
  const stages = STAGES.filter((stage) => stage !== 'build' || checks.build);
  const cells = stages.map((stage) => [stage, oneLine(describeStage(checks[stage]))]);
  const rows = renderColumns(cells).map((row) => `  ${row}`);
  return [
    oneLine(`Found these checks in ${source}, and recorded them in ${CONFIG_FILE}:`),
    ...rows,
    ...notes.map((note) => oneLine(note)),
    'Run them: nx run-many -t pipeline',
  ];
}

function describeStage(entries: RecordedChecks['format']): string {
  if (entries === undefined) return "each project's own target, or else its tools";
  if (entries === 'changed') return 'the changed files, as nx format:check does';
  if (entries.length === 0) return 'none';
  const described = entries.map((entry) => {
    if (typeof entry === 'string') return entry;
    const name = [entry.target, entry.configuration].filter(Boolean).join(':');
    return entry.projects ? `${name} (${entry.projects.join(', ')})` : name;
  });
  return described.join(', ');
}
