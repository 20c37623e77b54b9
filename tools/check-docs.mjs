// Checks the manual: its links lead somewhere, its workflows and configurations are valid, its programs
// print what their comments say, and it stays short.
import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { repository } from './scratch.mjs';

const require = createRequire(import.meta.url);
const { proveScenarios } = require('#lab');
const { loadWorkflow } = require('#workflow');
const { configSchema } = require('#config').configuration();

const scratch = mkdtempSync(join(tmpdir(), 'knack-docs-'));
mkdirSync(join(scratch, 'node_modules'));
symlinkSync(repository, join(scratch, 'node_modules/nx-knack'), 'junction');

function checkLink(page, link) {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(page), path) : page;
  if (!existsSync(target)) throw new Error('there is no such file');
  if (!anchor) return;
  const headings = readFileSync(target, 'utf8').match(/^#+ .*/gm);
  const anchors = headings.map((heading) =>
    heading
      .replace(/^#+ |[^\w -]/g, '')
      .toLowerCase()
      .replaceAll(' ', '-'),
  );
  if (!anchors.includes(anchor)) throw new Error('there is no such heading');
}

async function checkExample(language, code) {
  const write = (name, text = code) => {
    writeFileSync(join(scratch, name), text);
    return join(scratch, name);
  };
  if (language === 'yaml' && /^tasks:/m.test(code))
    await loadWorkflow(write('flow.yaml'), { workspace: scratch });
  if (language === 'json' && /^ {2}"(agents|checks|commands|decisions)"/m.test(code))
    configSchema.parse(JSON.parse(code));
  if (language === 'yaml' && /^judge:/m.test(code)) {
    mkdirSync(join(scratch, '.knack/scenarios'), { recursive: true });
    write('.knack/scenarios/example.yaml');
    await proveScenarios({ root: scratch, workspace: scratch }, ['own'], new AbortController().signal);
  }
  const program = language === 'js' && /^\/\/ (\S+\.mjs)/.exec(code)?.[1];
  if (!program) return;
  const printed = execFileSync(process.execPath, [write(program)], { cwd: scratch, encoding: 'utf8' });
  const promised = Array.from(code.matchAll(/console\.log.* \/\/ (.*)/g), ([, line]) => `${line}\n`).join('');
  if (printed !== promised) throw new Error(`it printed ${JSON.stringify(printed)}`);
}

/** Counts as `wc -w` does. */
function checkLength(subject, names, mostWords) {
  const text = names.map((name) => readFileSync(join(repository, name), 'utf8')).join('\n');
  const wordCount = text.match(/\S+/g).length;
  if (wordCount <= mostWords) return;
  console.error(
    `${subject} has ${wordCount} words, and may have ${mostWords}. Cut what is repeated or unneeded.`,
  );
  process.exitCode = 1;
}

const pages = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(repository, 'docs')).map((name) => `docs/${name}`),
];
let checked = 0;
for (const name of pages.filter((name) => name.endsWith('.md'))) {
  const page = join(repository, name);
  const text = readFileSync(page, 'utf8');
  for (const { 1: language, 2: code, 3: link, index } of text.matchAll(
    /```(\w*)\n([^]*?)```|\]\((?!https?:)([^)\s]+)\)/g,
  )) {
    try {
      await (link ? checkLink(page, link) : checkExample(language, code));
      checked++;
    } catch (error) {
      console.error(
        `${name}:${text.slice(0, index).split('\n').length}: ${link ?? 'this example'}: ${error.message}`,
      );
      process.exitCode = 1;
    }
  }
}
const manual = pages.filter(
  (name) => name.endsWith('.md') && !['CONTRIBUTING.md', 'docs/reference.md'].includes(name),
);
checkLength('The manual (README.md and docs/, without the reference)', manual, 24_000);
checkLength('docs/figures.md', ['docs/figures.md'], 1_500);
rmSync(scratch, { recursive: true });
console.log(`Checked ${checked} links and examples.`);
