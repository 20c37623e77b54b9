import { scrubberFor } from '#core';

/** What a job on GitHub Actions shows. */
export interface CiReport {
  markdown: string;
  annotations: string[];
}

export function joinReport(blocks: string[], annotations: string[]): CiReport {
  const markdown = `${blocks.filter(Boolean).join('\n\n')}\n\n`;
  return scrubberFor(process.env, {}).value({ markdown, annotations });
}
