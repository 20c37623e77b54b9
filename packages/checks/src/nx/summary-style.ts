import { statSync } from 'node:fs';
import { plainText } from '#diagnose';
import { readFileText } from '#disk';

const LARGEST_LOG = 64 * 2 ** 20;
/** Output is not trusted, so only what looks like one of Nx's logs is read. */
const LOG = /^ *full log: (.*[/\\]terminalOutputs[/\\][\da-f]+)$/;

/** Nx's style "summary", its default under an agent, names a file for each failed task. This puts the files in. */
export function withSummarizedLogs(output: string): string {
  if (!output.includes('full log: ')) return output;
  return output.replace(/^.{0,20}full log: .*$/gm, (line) => {
    const file = LOG.exec(plainText(line).trimEnd())?.[1];
    const stat = file && !file.includes('\0') ? statOf(file) : undefined;
    return file && stat?.isFile() && stat.size <= LARGEST_LOG ? readFileText(file) : line;
  });
}

/** The output may come from another machine, where the path means nothing. */
function statOf(file: string) {
  try {
    return statSync(file);
  } catch {
    return undefined;
  }
}
