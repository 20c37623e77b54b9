// A block is a paragraph of a family's file. With a mark in it, it is one site.
import { normalize } from './normalize.mjs';

export const BLOCK_SEPARATOR = '\n\n';

const MARK = /«(.*?)»/s;
const NOTE = /^@(?:link (\S+)|(support))\n/gm;

export function parseBlock(path, index, text) {
  const notes = Array.from(text.matchAll(NOTE), ([, link, support]) => ({ link, support }));
  const isSupport = notes.some(({ support }) => support);
  const pieces = text.replace(NOTE, '').split(MARK).map(parsePiece);
  const answers = combineAnswers(pieces);
  return {
    id: `${path}#${index}`,
    path,
    links: notes.map(({ link }) => link).filter(Boolean),
    isSupport,
    isSite: pieces.length > 1 && !isSupport,
    before: pieces.map(({ before }) => before).join(''),
    key: answers[0],
    normalAnswers: answers.map(normalize),
  };
}

/** `right` if the text is an accepted answer, `old` if it is as the block began, and otherwise `other`. */
export function judgeBlock(block, text) {
  const normalText = normalize(text);
  if (block.normalAnswers.includes(normalText)) return 'right';
  return normalText === normalize(block.before) ? 'old' : 'other';
}

function parsePiece(text, index) {
  const isMark = index % 2 === 1;
  if (!isMark) return { before: text, answers: [text] };
  const [before, ...answers] = text.split('¦');
  if (answers.length === 0) throw new Error(`The mark «${text}» has no answer. Write «old¦new».`);
  return { before, answers };
}

function combineAnswers(pieces) {
  let texts = [''];
  for (const { answers } of pieces) texts = texts.flatMap((start) => answers.map((answer) => start + answer));
  return texts;
}
