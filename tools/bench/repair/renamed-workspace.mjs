// A real Nx workspace with the packed product, whose branch renames a function and a field that every project uses.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { check } from '../figures.mjs';
import { writeFiles } from './fixture.mjs';
import { NxWorkspace } from './nx-workspace.mjs';

const FILES_A_PROJECT = 10;
const CALLERS_A_FILE = 4;
const OLD = { show: 'showPrice', field: 'price' };
const NEW = { show: 'formatPrice', field: 'priceInCents' };

/** Loaded into every Node process. That of knack, and its TypeScript worker, leave their peak size in a folder. */
const PEAK_METER = `if (/nx-knack.*main\\.js$|bin.knack$/.test(process.argv[1])) {
  const file = process.env.PEAKS + '/' + process.pid;
  const note = () => require('fs').writeFileSync(file, String(process.resourceUsage().maxRSS));
  process.on('exit', note);
  setInterval(note, 200).unref();
}`;

export class RenamedWorkspace extends NxWorkspace {
  #sampleCount = 0;

  constructor(scratch, projectCount) {
    const projects = Array.from({ length: projectCount }, (_, index) => `app${index}`);
    super(scratch, { ...writeSettings(projects), ...writeLibrary(OLD), ...writeCallers(projects, OLD) });
    this.projects = projects;
    this.peaks = join(scratch, 'peaks');
    writeFiles(scratch, { 'meter.cjs': PEAK_METER });
    Object.assign(this.env, { PEAKS: this.peaks, NODE_OPTIONS: `--require ${join(scratch, 'meter.cjs')}` });
  }

  startSample() {
    rmSync(this.peaks, { recursive: true, force: true });
    writeFiles(this.peaks, { 0: '0' });
    const onMain = { 'lib/sample.ts': `export const sample = ${++this.#sampleCount};\n` };
    this.startBranch(onMain, writeLibrary(NEW));
  }

  mendByHand() {
    writeFiles(this.root, writeCallers(this.projects, NEW));
  }

  /** Gives the peak megabytes of knack and its worker together. */
  endSample() {
    for (const [path, text] of Object.entries(writeCallers(this.projects, NEW)))
      check(readFileSync(join(this.root, path), 'utf8') === text, `the edit of ${path}`);
    const kilobytes = readdirSync(this.peaks).map((name) =>
      Number(readFileSync(join(this.peaks, name), 'utf8')),
    );
    return kilobytes.reduce((total, size) => total + size) / 1024;
  }
}

function writeLibrary({ show, field }) {
  return {
    'lib/index.ts': `export interface Item { name: string; ${field}: number }
export const ${show} = (item: Item) => (item.${field} / 100).toFixed(2);\n`,
  };
}

function writeCallers(projects, { show, field }) {
  const callers = Array.from({ length: CALLERS_A_FILE }, (_, index) =>
    index % 2
      ? `export const shown${index} = (item: Item) => ${show}(item);`
      : `export const cents${index} = (item: Item) => item.${field};`,
  );
  const text = `import { type Item } from '@shop/lib';\nimport { ${show} } from '@shop/lib';\n\n${callers.join('\n')}\n`;
  const paths = projects.flatMap((name) =>
    Array.from({ length: FILES_A_PROJECT }, (_, index) => `${name}/part${index}.ts`),
  );
  return Object.fromEntries(paths.map((path) => [path, text]));
}

function writeSettings(projects) {
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, lib: ['es2022'], types: [] };
  const typecheck = { command: 'tsc', options: { cwd: '{projectRoot}' }, cache: true };
  const ofProjects = ['lib', ...projects].flatMap((name) => [
    [
      `${name}/project.json`,
      { name, implicitDependencies: name === 'lib' ? [] : ['lib'], targets: { typecheck } },
    ],
    [`${name}/tsconfig.json`, { extends: '../tsconfig.base.json' }],
  ]);
  return {
    'tsconfig.base.json': {
      compilerOptions: { ...compilerOptions, paths: { '@shop/lib': ['./lib/index.ts'] } },
    },
    ...Object.fromEntries(ofProjects),
  };
}
