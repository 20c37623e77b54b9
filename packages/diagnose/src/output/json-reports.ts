// A report in JSON is one long line, of which only the ends would be read. It is put into its tool's plain format.
import { plainText } from '../text/plain-text';

interface EslintResult {
  filePath: string;
  errorCount: number;
  warningCount: number;
  messages: { ruleId: string | null; severity: number; message: string; line?: number; column?: number }[];
}

interface SvelteProblem {
  type: string;
  filename: string;
  start: { line: number; character: number };
  message: string;
}

/** Before it may stand a task's prefix, or a time. */
const REPORT = /^(.{0,120}?)((?:\{"results":)?\[\{"filePath":|\{"type":"(?:ERROR|WARNING)","filename":)/;

export function mayHoldJsonReport(output: string): boolean {
  return output.includes('[{"filePath":') || output.includes('","filename":');
}

/** The lines that say the same as a line of ESLint's or svelte-check's JSON. Any other line stays as it is. */
export function expandJsonReport(line: string): string[] {
  const [, prefix, opening = ''] = REPORT.exec(line) ?? [];
  if (prefix === undefined) return [line];
  try {
    const report: unknown = JSON.parse(line.slice(prefix.length));
    const lines = opening.includes('filePath')
      ? formatEslint(report as EslintResult[] | { results: EslintResult[] })
      : [formatSvelte(report as SvelteProblem)];
    return lines.map((text) => prefix + plainText(text.replace(/\s*\n\s*/g, ' ')));
  } catch {
    // It is cut short or has another shape, and so it counts as a line that was not read.
    return [line];
  }
}

function formatEslint(report: EslintResult[] | { results: EslintResult[] }): string[] {
  const results = Array.isArray(report) ? report : report.results;
  const rows = results.flatMap(({ filePath, messages }) => {
    const problems = messages.map(({ ruleId, severity, message, line = 0, column = 0 }) => {
      const level = severity === 2 ? 'error' : 'warning';
      return `  ${line}:${column}  ${level}  ${message.replace(/(?<! )\.$/, '')}  ${ruleId ?? ''}`;
    });
    return problems.length > 0 ? [filePath, ...problems] : [];
  });
  const errors = results.reduce((sum, { errorCount }) => sum + errorCount, 0);
  const warnings = results.reduce((sum, { warningCount }) => sum + warningCount, 0);
  return [...rows, `${errors + warnings} problems (${errors} errors, ${warnings} warnings)`];
}

function formatSvelte({ type, filename, start, message }: SvelteProblem): string {
  const position = `${start.line + 1}:${start.character + 1}`;
  return `${type} ${JSON.stringify(filename)} ${position} ${JSON.stringify(message)}`;
}
