// Decides which blocks the scripted agent writes in one call.
import { holdsPlace } from './inspect.mjs';

const LISTED_PLACE = /^(src\/[^\s:]+):(\d+)/gm;

/** A site that something else has edited is corrected only if the prompt lists it, or a link leads to it. */
export function chooseBlocks(blocks, prompt, { mode, unit }) {
  const listed = findListed(blocks, prompt);
  const accepted = mode === 'file' ? keepFirstFreshFile(listed) : listed;

  const mendsWholeFiles = mode === 'file' || unit === 'file';
  const wholePaths = listPaths(
    accepted.filter((block) => isFresh(block) && (mendsWholeFiles || !block.isSite)),
  );
  const neighbours = blocks.filter(
    ({ isSite, state, path }) => isSite && state === 'old' && wholePaths.has(path),
  );
  const linked = followLinks([...accepted, ...neighbours], blocks);

  const openedPaths = listPaths([...linked]);
  const isChosen = (block) => linked.has(block) || (block.isSupport && openedPaths.has(block.path));
  return blocks.filter((block) => isChosen(block) && block.state !== 'right');
}

export function listPaths(blocks) {
  return new Set(blocks.map(({ path }) => path));
}

function findListed(blocks, prompt) {
  const places = Array.from(prompt.matchAll(LISTED_PLACE), ([, path, line]) => ({
    path,
    line: Number(line),
  }));
  return places.flatMap((place) => blocks.filter((block) => holdsPlace(block, place)));
}

/** Whether a listed block asks for new work, and not for the reading of an edit. */
function isFresh({ state, isSite }) {
  return state === 'old' || !isSite;
}

function keepFirstFreshFile(listed) {
  const firstFresh = listed.find(isFresh);
  return listed.filter((block) => !isFresh(block) || block.path === firstFresh.path);
}

function followLinks(starts, blocks) {
  const reached = new Set(starts);
  // A set's loop also visits what is added during it.
  for (const { links } of reached) {
    for (const block of blocks) {
      if (block.state !== 'right' && block.links.some((link) => links.includes(link))) reached.add(block);
    }
  }
  return reached;
}
