// The files, counters and agent of a scratch workspace.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { repository } from '../../scratch.mjs';

/** `files` are by path. A value that is no string is written as JSON. */
export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), typeof content === 'string' ? content : JSON.stringify(content));
  }
}

/** A process counts by appending one byte to `file`. It must lie outside the tree, or a rollback would reset it. */
export function createCounter(file) {
  const reset = () => writeFileSync(file, '');
  reset();
  return { file, reset, read: () => readFileSync(file).length };
}

/** `folder` lies outside the tree. `config` is a `.knack/config.json` that has the agent as its default. */
export function createAgent(folder, mends) {
  const calls = createCounter(join(folder, 'calls'));
  writeFiles(folder, { 'mends.json': mends });
  const script = join(repository, 'tools/bench/repair/agent.mjs');
  const command = [process.execPath, script, join(folder, 'mends.json'), calls.file];
  const config = { defaultAgent: 'scripted', agents: { scripted: { type: 'command', command } } };
  return { command, config, calls };
}
