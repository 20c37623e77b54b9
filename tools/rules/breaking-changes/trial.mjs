// Breaks one family's project with a commit, and lets knack repair it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readCalls } from '../calls.mjs';
import { hasFinished, runKnack } from '../product.mjs';
import { commit, configureRepair, createWorkspace, runGit } from '../workspace.mjs';
import { compile, installCompiler } from './compiler.mjs';
import { inspectBlocks } from './inspect.mjs';
import { writeProject } from './project.mjs';

const AGENT = fileURLToPath(new URL('agent.mjs', import.meta.url));
const TASK = { id: 'repair', fix: { run: 'tsc --noEmit' }, using: ['key'], patience: 3, keepProgress: true };

export function runTrial(family, home, { knack, typescript, agent }) {
  const workspace = createWorkspace(home);
  const countChecks = installCompiler(typescript, workspace);
  const familyPath = join(home, 'family.json');
  const logPath = join(home, 'calls.jsonl');
  writeFileSync(familyPath, JSON.stringify(family));
  configureRepair(workspace, TASK, AGENT, familyPath, agent, logPath);

  writeProject(family, workspace.root, 'base');
  commit(workspace, 'Start');
  runGit(workspace, 'checkout', '--quiet', '-b', 'change');
  writeProject(family, workspace.root, 'broken');
  commit(workspace, family.header.about);

  const run = runKnack(knack, workspace, 'run', 'heal.json');
  const checks = countChecks();
  if (!hasFinished(run) || checks === 0)
    throw new Error(`${family.name}: the repair did not start:\n${run.output}`);
  return {
    hasPassed: run.status === 0,
    checks,
    calls: readCalls(logPath),
    blocks: inspectBlocks(family, workspace.root),
    errors: compile(typescript, workspace.root).errors,
  };
}
