import { styleText } from 'node:util';
import { plainText } from '#diagnose';

const MOST_NAMED = 8;

/** How to write for one stream. Without a terminal there is no colour and no symbol beyond ASCII. */
export interface Style {
  terminal: boolean;
  paint(colour: 'green' | 'red' | 'yellow' | 'dim' | 'bold', text: string): string;
}

export const PLAIN: Style = { terminal: false, paint: (_, text) => text };

export function styleFor(stream: { isTTY?: boolean }): Style {
  const terminal = !!stream.isTTY && process.env.TERM !== 'dumb';
  if (!terminal) return PLAIN;
  return {
    terminal,
    paint: (colour, text) =>
      process.env.NO_COLOR ? text : styleText(colour, text, { validateStream: false }),
  };
}

const MARKS: Record<string, [symbol: string, word: string, colour: Parameters<Style['paint']>[0]]> = {
  succeeded: ['✓', 'ok', 'green'],
  failed: ['✗', 'FAILED', 'red'],
  cancelled: ['✗', 'stopped', 'yellow'],
  interrupted: ['✗', 'cut off', 'yellow'],
  waiting: ['?', 'waiting', 'yellow'],
  running: ['…', 'running', 'dim'],
  skipped: ['-', 'skipped', 'dim'],
  pending: ['-', 'not run', 'dim'],
};

export function mark(status: string, style: Style): string {
  const [symbol, word, colour] = MARKS[status] ?? ['-', status, 'dim'];
  return style.paint(colour, style.terminal ? symbol : word.padEnd(7));
}

/** One line of text from a user, a tool or a model, with nothing in it that a terminal would act on. */
export function oneLine(text: string, width = Infinity): string {
  const line = plainText(text.replace(/[\r\n\t]+/g, ' ')).toWellFormed();
  return line.length > width ? `${line.slice(0, width - 3)}...` : line;
}

/**
 * Text for a log that a CI runner reads. GitHub acts on a line that starts with `::`, and on `##[` anywhere; Azure
 * on `##vso[`. A space in the marker leaves the line as readable as it was.
 */
export function withoutCiCommands(text: string): string {
  return text.replace(/^([^\S\n]*:)(?=:)/gm, '$1 ').replace(/#(?=#(?:vso)?\[)/g, '# ');
}

export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function formatBytes(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} kB` : `${Math.round(bytes / 2 ** 20)} MB`;
}

/** A task goes by its id, and a check by what it runs. */
export function labelOf({
  id,
  role,
  description,
}: {
  id: string;
  role?: string;
  description?: string;
}): string {
  return role ? `${role === 'check' ? 'verify' : 'before'} ${description}` : id;
}

export function nameSome(paths: readonly string[]): string {
  const more = paths.length - MOST_NAMED;
  return paths.slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** The first few, and then one that counts the rest. */
export function abridge(items: readonly string[], most: number, more = 'more'): string[] {
  return items.length > most ? [...items.slice(0, most), `and ${items.length - most} ${more}`] : [...items];
}
