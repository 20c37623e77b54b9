import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '#config';
import { makeIgnoredFolder, outputFolder, readFileText, type WorkspacePaths } from '#disk';
import { gather } from './gather';
import type { ReportData } from './shape';

const MARK = '<meta name="generator" content="nx-knack">';

/** Gives the file that it wrote. It replaces no file but an earlier report. */
export async function writeReport(place: WorkspacePaths, given?: string): Promise<string> {
  const file = given ?? join(place.workspace, outputFolder('', 'report'), 'index.html');
  if (existsSync(file) && !readFileText(file).includes(MARK))
    throw new InputError(`${file} exists already, and is no report. Name another file.`);
  const page = pageOf(await gather(place));
  if (given) mkdirSync(dirname(file), { recursive: true });
  else makeIgnoredFolder(dirname(file));
  writeFileSync(file, page);
  return file;
}

/** Its policy lets the page run its one script, and load nothing. */
function pageOf(data: ReportData): string {
  const [script = '', style = ''] = ['main.js', 'style.css'].map((name) =>
    readFileText(join(__dirname, '../../page', name)),
  );
  const hashOf = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
${MARK}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}">
<title>nx-knack report</title>
<style>${style}</style>
<body>
<noscript>This report needs JavaScript.</noscript>
<script type="application/json" id="data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
`;
}
