import { placeOf } from '../summary';
import { plural } from '../text/plural';
import type { Content, FoldedError } from './content';

export const FORMATS = { text, markdown, json };

function text(content: Content): string {
  const errors = content.errors.map((error) => {
    const lines = [...error.message.split('\n'), repeats(error)].filter(Boolean);
    return (heading(error) ? [heading(error), ...lines.map((line) => `  ${line}`)] : lines).join('\n');
  });
  return join([
    headline(content),
    ...errors,
    moreErrors(content),
    tail(content),
    content.logPath && `Full log: ${content.logPath}`,
  ]);
}

function markdown(content: Content): string {
  const errors = content.errors.map((error) =>
    [heading(error) && code(heading(error)), fenced(error.message), escape(repeats(error))]
      .filter(Boolean)
      .join('\n'),
  );
  return join([
    `**${escape(headline(content))}**`,
    ...errors,
    moreErrors(content),
    tail(content) && fenced(tail(content)),
    content.logPath && `Full log: ${code(content.logPath)}`,
  ]);
}

function json({ errors, omittedErrors, tail: lines, omittedLines, ...rest }: Content): string {
  return JSON.stringify({
    ...rest,
    diagnostics: errors.map(({ times, also, ...error }) => (times > 1 ? { ...error, times, also } : error)),
    omitted: omittedErrors,
    output: tail({ tail: lines, omittedLines }) || undefined,
  });
}

/** The summary ends with the root cause, which need not be said twice. */
function headline({ summary, errors }: Content): string {
  return errors.length > 0 ? summary.replace(/(?<=\)): .*/, '') : summary;
}

function heading(error: FoldedError): string {
  const code = error.code && !error.message.includes(error.code) ? error.code : '';
  // A path from the workspace's root shows the project by itself.
  const project = error.project && !error.path ? `[${error.project}]` : '';
  return [project, placeOf(error), code, error.test && `in "${error.test}"`].filter(Boolean).join(' ');
}

function repeats({ times, also }: FoldedError): string {
  if (times === 1) return '';
  const places = also.length > 0 ? `: ${also.join(', ')}${also.length < times - 1 ? ', …' : ''}` : '';
  return `[${plural(times - 1, 'more time')}${places}]`;
}

function moreErrors({ omittedErrors }: Content): string {
  return omittedErrors > 0 ? `[${plural(omittedErrors, 'more error')} omitted]` : '';
}

function tail(content: Pick<Content, 'tail' | 'omittedLines'>): string {
  const lines = content.tail.map(({ text, times }) => (times > 1 ? `${text} [${times} times]` : text));
  if (content.omittedLines > 0) lines.unshift(`[${plural(content.omittedLines, 'line')} omitted]`);
  return lines.join('\n');
}

function join(parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** More backticks than the text has in a row, so that a tool's words cannot end the quotation. */
function backticks(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

function fenced(text: string): string {
  const fence = backticks(text, 3);
  return `${fence}\n${text}\n${fence}`;
}

function code(text: string): string {
  const fence = backticks(text, 1);
  return fence.length > 1 ? `${fence} ${text} ${fence}` : fence + text + fence;
}

function escape(text: string): string {
  return text.replace(/[\\`*_<>[\]]/g, '\\$&');
}
