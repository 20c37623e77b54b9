import { scrubberFor } from '#core';

/** A little under what GitHub takes for a pull request. */
const LONGEST_BODY = 62_000;

/** What a job on GitHub Actions shows. */
export interface CiReport {
  markdown: string;
  annotations: string[];
}

export function joinReport(blocks: string[], annotations: string[]): CiReport {
  let markdown = '';
  for (const block of blocks.filter(Boolean))
    markdown += `${markdown.length + block.length > LONGEST_BODY ? '(A part is left out, for its length.)' : block}\n\n`;
  return scrubberFor(process.env, {}).value({ markdown, annotations });
}
