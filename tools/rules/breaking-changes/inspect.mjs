// Finds a family's blocks in a tree that may have been edited.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BLOCK_SEPARATOR, judgeBlock } from './block.mjs';
import { measureLikeness } from './likeness.mjs';

/** Each block of the consumers, with the `text`, `state` and lines that it has in the tree. */
export function inspectBlocks(family, root) {
  return family.consumers.flatMap((file) => inspectFile(file, root));
}

export function holdsPlace(block, { path, line }) {
  return block.path === path && block.firstLine <= line && line <= block.lastLine;
}

function inspectFile({ path, blocks }, root) {
  const fileText = readFileSync(join(root, path), 'utf8').replace(/\r\n?/g, '\n');
  const paragraphs = fileText.replace(/\n+$/, '').split(BLOCK_SEPARATOR);
  const texts = paragraphs.length === blocks.length ? paragraphs : alignParagraphs(paragraphs, blocks);
  let nextLine = 1;
  return blocks.map((block, index) => {
    const text = texts[index];
    const firstLine = nextLine;
    // The blank line after a block counts as the block's last.
    const lastLine = firstLine + text.split('\n').length;
    nextLine = lastLine + 1;
    return { ...block, text, state: judgeBlock(block, text), firstLine, lastLine };
  });
}

/** A blank line has come or gone: each paragraph goes to the block that it is most like, in order. */
function alignParagraphs(paragraphs, blocks) {
  const paragraphsByBlock = blocks.map(() => []);
  let blockIndex = 0;
  for (const paragraph of paragraphs) {
    const likenesses = blocks.slice(blockIndex).map(({ key }) => measureLikeness(key, paragraph));
    blockIndex += likenesses.indexOf(Math.max(...likenesses));
    paragraphsByBlock[blockIndex].push(paragraph);
  }
  return paragraphsByBlock.map((held) => held.join(BLOCK_SEPARATOR));
}
