import { biome, eslint, jestTool, oxfmt, oxlint, prettier, tsc, vitest } from './javascript';
import { mypy, pyright, pytest, ruff } from './python';
import type { Tool } from './tool';

/** Where a project is set up equally for two tools of one stage and language, the earlier is used. */
export const tools: readonly Tool[] = [
  prettier,
  eslint,
  biome,
  oxfmt,
  oxlint,
  tsc,
  vitest,
  jestTool,
  ruff,
  pyright,
  mypy,
  pytest,
];
