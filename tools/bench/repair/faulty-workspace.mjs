// A workspace whose branch adds nine unrelated type errors to three projects.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { check } from '../figures.mjs';
import { createAgent, createCounter } from './fixture.mjs';
import { NxWorkspace } from './nx-workspace.mjs';

const SUITE_CPU_SECONDS = 2;

/** By project and by TypeScript's code: a line, and what mends it. */
const FAULTS = {
  cart: {
    TS2322: ["export const price: number = '12';", 'export const price: number = 12;'],
    TS2339: ['export const size = [1, 2].count;', 'export const size = [1, 2].length;'],
    TS2345: ["export const side = Math.sqrt('4');", 'export const side = Math.sqrt(4);'],
  },
  money: {
    TS2554: ['export const cents = Math.pow(10);', 'export const cents = Math.pow(10, 2);'],
    TS2551: ["export const code = 'eur'.toUppercase();", "export const code = 'eur'.toUpperCase();"],
    TS2304: ['export const limit = ceiling;', 'export const limit = 100;'],
  },
  stock: {
    TS2741: ['export const bin: { row: number } = {};', 'export const bin: { row: number } = { row: 1 };'],
    TS7006: ['export const twice = (n) => n * 2;', 'export const twice = (n: number) => n * 2;'],
    TS2362: ["export const half = 'ten' / 2;", 'export const half = 10 / 2;'],
  },
};
const PROJECTS = Object.keys(FAULTS);
const FAULTY_FILES = PROJECTS.flatMap((project) =>
  Object.values(FAULTS[project]).map((mend, index) => ({
    path: `packages/${project}/src/part${index}.ts`,
    mend,
  })),
);

export class FaultyWorkspace extends NxWorkspace {
  #sampleCount = 0;

  constructor(scratch) {
    const mends = FAULTY_FILES.map(({ mend }) => mend);
    const agent = createAgent(scratch, mends);
    const suiteRuns = PROJECTS.map((project) => createCounter(join(scratch, `runs-of-${project}`)));
    const ofProjects = PROJECTS.flatMap((project, index) =>
      Object.entries(projectFiles(project, suiteRuns[index].file)).map(([path, content]) => [
        `packages/${project}/${path}`,
        content,
      ]),
    );
    super(scratch, { '.knack/config.json': agent.config, ...Object.fromEntries(ofProjects) });
    this.agent = agent;
    this.suiteRuns = suiteRuns;
  }

  startSample() {
    const index = `export const sample = ${++this.#sampleCount};\n`;
    this.startBranch(
      Object.fromEntries(PROJECTS.map((project) => [`packages/${project}/src/index.ts`, index])),
      Object.fromEntries(FAULTY_FILES.map(({ path, mend: [broken] }) => [path, `${broken}\n`])),
    );
    for (const counter of [this.agent.calls, ...this.suiteRuns]) counter.reset();
  }

  endSample() {
    for (const {
      path,
      mend: [, mended],
    } of FAULTY_FILES)
      check(readFileSync(join(this.root, path), 'utf8') === `${mended}\n`, `the mend of ${path}`);
    return {
      calls: this.agent.calls.read(),
      suiteRuns: this.suiteRuns.map((counter) => counter.read()),
      waitedMs: this.waitedMs,
    };
  }

  mendByHand() {
    this.run(this.agent.command, 0, FAULTY_FILES.map(({ path }) => `${path}:1\n`).join(''));
  }
}

function projectFiles(name, counterFile) {
  const targetOf = (command) => ({ command, options: { cwd: '{projectRoot}' }, cache: true });
  return {
    'project.json': { name, targets: { typecheck: targetOf('tsc'), test: targetOf('node suite.test.mjs') } },
    'tsconfig.json': {
      compilerOptions: { strict: true, noEmit: true, skipLibCheck: true, lib: ['es2022'], types: [] },
      include: ['src'],
    },
    'suite.test.mjs': `import { appendFileSync } from 'node:fs';

appendFileSync(${JSON.stringify(counterFile)}, '\\n');
const usedSeconds = ({ user, system }) => (user + system) / 1e6;
while (usedSeconds(process.cpuUsage()) < ${SUITE_CPU_SECONDS});
`,
  };
}
