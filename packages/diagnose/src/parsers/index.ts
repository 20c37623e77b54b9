import { counts } from '../general/counts';
import { exceptions } from '../general/exceptions';
import { failedTests } from '../general/failed-tests';
import { labelled } from '../general/labelled';
import { located } from '../general/located';
import { outcomes } from '../general/outcomes';
import { passedTests } from '../general/passed-tests';
import type { Parser } from '../output/reader';
import { biome } from './biome';
import { bundlers } from './bundlers';
import { cargo } from './cargo';
import { eslint } from './eslint';
import { gcc } from './gcc';
import { git } from './git';
import { go } from './go';
import { jestReport } from './jest';
import { maven } from './maven';
import { node } from './node';
import { nodeTest } from './node-test';
import { nx } from './nx';
import { oxlint } from './oxlint';
import { packageManagers } from './package-managers';
import { playwright } from './playwright';
import { prettier } from './prettier';
import { pytest } from './pytest';
import { python } from './python';
import { pythonTypes } from './python-types';
import { ruff } from './ruff';
import { shell } from './shell';
import { svelteCheck } from './svelte-check';
import { tsc } from './tsc';
import { vitest } from './vitest';

/** In order of precedence. The general reader comes last, and gets what no tool's parser knew. */
export const PARSERS: Parser[] = [
  passedTests,

  tsc,
  svelteCheck,
  oxlint,
  eslint,
  biome,
  prettier,
  vitest,
  jestReport,
  playwright,
  nodeTest,
  node,
  packageManagers,
  nx,
  bundlers,
  pytest,
  python,
  pythonTypes,
  ruff,
  go,
  cargo,
  gcc,
  maven,
  git,
  shell,

  located,
  counts,
  outcomes,
  exceptions,
  labelled,
  failedTests,
];
