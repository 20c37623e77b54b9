// Lets knack repair one family.
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readCalls } from '../calls.mjs';
import { hasFinished, runKnack } from '../product.mjs';
import { commit, configureRepair, createWorkspace, writeInto } from '../workspace.mjs';
import { renderBlindConfig } from './linter.mjs';
import { toolchain } from './toolchain.mjs';

const AGENT = fileURLToPath(new URL('agent.mjs', import.meta.url));
const TASK = { id: 'repair', fix: { run: 'eslint src' }, fixers: false, attempts: 20 };
const MODES = {
  taught: { taughtCount: 3, using: [] },
  campaign: { taughtCount: 0, using: ['key'] },
};

export const MODE_NAMES = Object.keys(MODES);

/** Returns the agent's calls, and each file that was not taught with its `finalText`. */
export function runTrial(family, home, { knack, mode }) {
  const { taughtCount, using } = MODES[mode];
  const workspace = createWorkspace(home);
  const { root } = workspace;
  const familyPath = join(home, 'family.json');
  const logPath = join(home, 'calls.jsonl');
  writeFileSync(familyPath, JSON.stringify(family));
  configureRepair(workspace, { ...TASK, using }, AGENT, familyPath, logPath);

  for (const { path, before } of family.files) writeInto(root, path, before);
  writeInto(root, 'eslint.config.cjs', renderBlindConfig({ [family.rule]: family.options }));
  symlinkSync(join(toolchain, 'node_modules'), join(root, 'node_modules'));
  commit(workspace, 'step');
  for (const file of family.files.slice(0, taughtCount)) teachFile(knack, workspace, file);

  const run = runKnack(knack, workspace, 'run', 'heal.json', '--no-rollback');
  if (!hasFinished(run)) throw new Error(`${family.rule}: the repair did not start:\n${run.output}`);
  const addFinalText = (file) => ({ ...file, finalText: readFileSync(join(root, file.path), 'utf8') });
  return { root, calls: readCalls(logPath), files: family.files.slice(taughtCount).map(addFinalText) };
}

function teachFile(knack, workspace, { path, after }) {
  const failing = runKnack(knack, workspace, 'exec', '--', 'eslint', path);
  writeInto(workspace.root, path, after);
  const passing = runKnack(knack, workspace, 'exec', '--', 'eslint', path);
  if (failing.status !== 1 || passing.status !== 0) {
    throw new Error(`${path}: the check must fail and then pass:\n${failing.output}${passing.output}`);
  }
  commit(workspace, 'step');
}
