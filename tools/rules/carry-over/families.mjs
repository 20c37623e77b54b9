// A family is one lint rule over published code. The rule's own fix is the answer key.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { toRuleId } from './lint-config.cjs';
import { createLinter } from './linter.mjs';
import { downloadSources } from './sources.mjs';
import { hashText, installToolchain, toolchain } from './toolchain.mjs';

const MOST_FILES = 30;
const MOST_SITES = 8;

/** `[{ rule, options, files: [{ path, before, after, sites }] }]`, made once for each suite and toolchain. */
export function prepareFamilies(suite) {
  installToolchain();
  const cache = join(tmpdir(), `carry-over-${hashText(JSON.stringify([toolchain, suite])).slice(0, 10)}`);
  const familiesPath = join(cache, 'families.json');
  if (!existsSync(familiesPath)) writeFileSync(familiesPath, JSON.stringify(buildFamilies(suite, cache)));
  return JSON.parse(readFileSync(familiesPath, 'utf8'));
}

function buildFamilies(suite, cache) {
  const linter = createLinter(suite.rules);
  const sources = Object.entries(suite.sources)
    .flatMap(([specifier, sourceFolder]) => downloadSources(specifier, sourceFolder, cache))
    .map((source) => ({ ...source, messages: linter.check(source.before, source.path) }))
    .filter(({ messages }) => !messages.some(({ fatal }) => fatal));
  return Object.entries(suite.rules).map(([rule, options]) => ({
    rule,
    options,
    files: pickFiles(rule, options, sources),
  }));
}

function pickFiles(rule, options, sources) {
  const linter = createLinter({ [rule]: options });
  const candidates = sources.filter(({ path }) => path.endsWith('.ts') === rule.startsWith('ts/'));
  // The hash gives each rule a fixed sample of its own.
  candidates.sort((first, second) => hashText(rule + first.path).localeCompare(hashText(rule + second.path)));

  const files = [];
  for (const { path, before, messages } of candidates) {
    if (files.length === MOST_FILES) break;
    const sites = messages.filter(({ ruleId }) => ruleId === toRuleId(rule));
    if (sites.length === 0 || sites.length > MOST_SITES || !sites.every(({ fix }) => fix)) continue;
    const mended = linter.mend(before, path);
    if (mended.messages.length === 0) files.push({ path, before, after: mended.output, sites: sites.length });
  }
  return files;
}
