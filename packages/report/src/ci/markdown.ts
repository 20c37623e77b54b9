// Text from tools and models, made inert for GitHub's Markdown.
import { plainText } from '#diagnose';
import { oneLine } from '#terminal';

const MOST_CHARACTERS = 4000;

export function inline(text: string): string {
  return oneLine(text, 200).replace(/[\\`*_[\]<>|#!~&@]/g, '\\$&');
}

/** An indented block, which no text within it can end. */
export function detail(title: string, text = ''): string {
  return `### ${inline(title)}\n\n${plainText(text).slice(0, MOST_CHARACTERS).trim().replace(/^/gm, '    ')}`;
}

export function table(headings: string[], rows: string[][]): string {
  const lines = [headings, headings.map(() => '---'), ...rows.map((row) => row.map(inline))];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function bullets(items: readonly string[], most: number): string {
  const more = items.length > most ? [`and ${items.length - most} more`] : [];
  return [...items.slice(0, most), ...more].map((item) => `- ${inline(item)}`).join('\n');
}
