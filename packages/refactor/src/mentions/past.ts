// Text about the past keeps an old name or path on purpose.
import type { Span } from '#syntax';
import { findExample, type Page, readSentence } from './page';

/** In a path or a heading. A version or a date ties what follows to a time. */
const OF_A_TIME =
  /migrat|upgrad|breaking|change ?log|deprecat|what.s.new|release.notes|\b(blog|adrs?|rfcs?|decisions|history|releases|archived?|legacy|v\d+|version.\d+|\d+\.(\d+|x)|\d{4}-\d\d)\b/i;
const OF_THE_PAST =
  /\b(formerly|previously|renamed|used to be|(was|were) (called|named|moved)|(has|have) moved|moved (from|to)|deprecated|obsolete|no longer|any ?more|is (gone|not a function)|removed|legacy|(old|former|previous) (name|way|api|code|version)|(before|until|prior to|in|since) (version \d|v\d|\d+\.[\dx])|(before|until|prior to) \d)/i;
/** What stands just before something that the reader is to give up. */
const GIVEN_UP =
  /\b(old|instead of|rather than|replace[sd]?( \w+)?|avoid|(not|\w+n['’]t|never|stop|avoid) (use|using|call|calling|import))\W+$/i;
/** As in `// Before`, `**Old:**` and `title="v1"`, but not "Before you start". */
const LABEL = /(^\W*|["[])(before|old|was|\d+\.x|v\d+)[ *_]*([^\w\s]|$)/im;
const ITEM = /^\s*([-*+] |\d+[.)] |\|)/;

export function looksBack(page: Page, place: Span): boolean {
  const { path, code, headings } = page;
  const above = headings.filter(({ start }) => start <= place.start);
  const sections = above.filter(({ level }, position) =>
    above.slice(position + 1).every((later) => later.level > level),
  );
  if ((!code && OF_A_TIME.test(path)) || sections.some(({ text }) => OF_A_TIME.test(text))) return true;
  const captions = [...sections.map(({ text }) => text), ...listCaptions(page, place)];
  if (captions.some((caption) => OF_THE_PAST.test(caption) || LABEL.test(caption))) return true;
  if (findExample(page, place.start)) return false;
  const { before, after } = readSentence(page, place);
  return OF_THE_PAST.test(`${before} ${after}`) || GIVEN_UP.test(before);
}

/** The line that leads in to an example, a list or a table, and what an example says of itself. */
function listCaptions(page: Page, place: Span): string[] {
  const { prose } = page;
  const example = findExample(page, place.start);
  const passage = page.passages.find(({ end }) => end > place.start);
  const lines = prose
    .slice(passage?.start, example?.start ?? place.start)
    .trimEnd()
    .split('\n');
  const opening = lines.pop() ?? '';
  if (!example) {
    const leadIn = lines.findLast((line) => /^\S/.test(line) && !ITEM.test(line));
    return ITEM.test(`${opening} `) && leadIn && /[:*]\s*$/.test(leadIn) ? [leadIn] : [];
  }
  const leadIn = lines.findLast((line) => line.trim() !== '') ?? '';
  const comments = prose.slice(example.start, example.end).match(/(?<=^|\s)(\/[/*]|# ).*/g) ?? [];
  return [leadIn, opening, ...comments];
}
