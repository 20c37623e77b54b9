import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { repository } from '../scratch.mjs';
import { workspaceFor } from './cases.mjs';

/** Writes a case into a workspace, with an agent that logs its calls to `calls` in the folder `out`. Gives the right texts. */
export function setUpCase(upgrade, workspace, out) {
  const { files, answers } = workspaceFor(upgrade);
  const command = [
    'node',
    join(repository, 'tools/upgrades/agent.mjs'),
    join(out, 'answers.json'),
    join(out, 'calls'),
  ];
  const config = { defaultAgent: 'script', agents: { script: { type: 'command', command } } };
  writeFileSync(join(out, 'answers.json'), JSON.stringify(answers));
  for (const [path, text] of Object.entries({ ...files, '.knack/config.json': JSON.stringify(config) })) {
    mkdirSync(dirname(join(workspace, path)), { recursive: true });
    writeFileSync(join(workspace, path), text);
  }
  return answers;
}
