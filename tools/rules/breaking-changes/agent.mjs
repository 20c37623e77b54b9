// A scripted agent that is always right: it writes the key of the sites that the prompt lists.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { recordCall } from '../calls.mjs';
import { BLOCK_SEPARATOR } from './block.mjs';
import { chooseBlocks, listPaths } from './choose.mjs';
import { inspectBlocks } from './inspect.mjs';

const [familyPath, mode, logPath] = process.argv.slice(2);
const family = JSON.parse(readFileSync(familyPath, 'utf8'));
const prompt = readFileSync(0, 'utf8');
// knack may start an agent in a copy of the tree.
const root = process.cwd();

const blocks = inspectBlocks(family, root);
const chosen = chooseBlocks(blocks, prompt, { mode, unit: family.header.unit });
for (const path of listPaths(chosen)) {
  const fileBlocks = blocks.filter((block) => block.path === path);
  const paragraphs = fileBlocks.map((block) => (chosen.includes(block) ? block.key : block.text));
  writeFileSync(join(root, path), `${paragraphs.join(BLOCK_SEPARATOR)}\n`);
}

const states = Object.fromEntries(blocks.map(({ id, state }) => [id, state]));
recordCall(logPath, { prompt, states, wrote: chosen.map(({ id }) => id).sort() });
console.log('Done.');
