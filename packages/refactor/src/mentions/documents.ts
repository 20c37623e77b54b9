// The documents that keep an old name on purpose, or until their generator runs.
import { posix } from 'node:path';
import type { Workspace } from '../model/workspace';
import { MARKDOWN } from './page';

const RECORD =
  /(^|\/)((change-?logs?|changes|history|news|releases?|release[-_]?notes)([-_.][^/]*)?\.(mdx?|markdown|txt|json|rst)$|(changelog|changes|history|news)$|(\.changeset|changelogs?|release-notes|version-plans|versioned_docs)\/|releases?\/v?\d[^/]*\.mdx?$)/i;
/** TypeDoc and API Extractor leave no header that says so. */
const OF_API_TOOL =
  /^(?:#+ )?Defined in:?\s+\[?[\w@./\\-]+\.[cm]?[jt]sx?:\d+|^## API Report File for|^<!DOCTYPE html>.*typedoc/im;
const LIST_OF_LINKS = /^[-*|] +\[[^\]]+\]\(([^)#]+\.md)/gm;

export function classifyDocument(path: string, workspace: Workspace): 'record' | 'generated' | undefined {
  if (RECORD.test(path)) return 'record';
  const text = workspace.read(path) ?? '';
  const isOfTool = /\.(mdx?|html)$/.test(path) && OF_API_TOOL.test(text);
  return workspace.isGenerated(path) || isOfTool || isIndexOfGenerated(path, text, workspace)
    ? 'generated'
    : undefined;
}

/** It has little but headings and links, and those lead to generated pages. */
function isIndexOfGenerated(path: string, text: string, workspace: Workspace): boolean {
  const targets = MARKDOWN.test(path)
    ? [...text.matchAll(LIST_OF_LINKS)].map(([, target = '']) => target)
    : [];
  const lines = text.split('\n').filter((line) => !/^(#|---|\w+: |\s*$)/.test(line));
  const isGenerated = (target: string) =>
    OF_API_TOOL.test(workspace.read(posix.join(path, '..', target)) ?? '');
  return targets.length * 2 > lines.length && targets.filter(isGenerated).length * 2 > targets.length;
}
