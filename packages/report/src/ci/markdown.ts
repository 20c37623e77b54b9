// Text from tools and models, made inert for GitHub's Markdown.
import { plainText } from '#diagnose';
import { abridge, oneLine } from '#terminal';

const MOST_CHARACTERS = 4000;

/** GitHub makes a link or a notification of such a word whatever is escaped in it, except within code. */
const LIVE_WORD = /`([^`]+)`(?![`@#])|((?<!\S)\S*(?:@\w|#\d|:\/\/|\bwww\.)\S*)|[\\`*_[\]<>|#!~&$@]/g;

export function inline(text: string): string {
  return oneLine(text, 500).replace(LIVE_WORD, (sign, code?: string, word?: string) => {
    const literal = code ?? word;
    return literal === undefined ? `\\${sign}` : `\`${literal.replaceAll('`', "'")}\``;
  });
}

/** Its fence is longer than any within the text, so nothing can end it. */
export function verbatim(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}text\n${plainText(text).trimEnd()}\n${fence}`;
}

export function detail(title: string, text = ''): string {
  return `### ${inline(title)}\n\n${verbatim(text.slice(0, MOST_CHARACTERS).trim())}`;
}

export function table(headings: string[], rows: string[][]): string {
  const toCell = (text: string) => inline(text).replace(/\\?\|/g, '\\|');
  const lines = [headings, headings.map(() => '---'), ...rows.map((row) => row.map(toCell))];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function bullets(items: readonly string[], most: number): string {
  return abridge(items, most)
    .map((item) => `- ${inline(item)}`)
    .join('\n');
}
