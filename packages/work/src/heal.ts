// The workflow behind `knack heal`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isCi } from '#checks';
import { type Budget, configuration, InputError } from '#config';
import { locate, makeIgnoredFolder, replaceFile, sha256 } from '#disk';
import type { FileRequest } from './run-file';

const PATIENCE = 3;
const BUDGET: Budget = { usd: 5, turns: 200, time: '30m' };

interface HealRequest extends Omit<FileRequest, 'file' | 'inputs'> {
  targets?: string[];
  /** Which projects and errors count, as keys of the `affected` check. */
  scope?: Partial<Record<'all' | 'onlyNew', boolean>>;
  keepProgress?: boolean;
  /** What the branch is for. */
  intent?: string;
  /** Kinds of edit, and globs from the workspace's root. */
  allow?: string[];
  /** Runs the checks, and mends nothing. */
  check?: boolean;
}

/** Writes the workflow into the state folder, where a resume finds it again. */
export function writeHealWorkflow(request: HealRequest): FileRequest {
  const { targets, scope, keepProgress, check, intent, allow, ...rest } = request;
  const { workspace, stateDir } = locate(request.cwd);
  if (!existsSync(join(workspace, 'nx.json')))
    throw new InputError(
      'There is no nx.json here or above. Outside an Nx workspace, write a "fix" task and use: knack run <file>',
    );
  const bad = targets?.find((name) => /^-|^$|\s|\$\{\{/.test(name));
  if (bad !== undefined) throw new InputError(`--targets: "${bad}" is no name of a target.`);
  checkAllowFlags(allow ?? []);

  // The text is no template.
  const prompt = intent?.trim()
    ? `What this branch is for, in the words of its author:\n${intent.trim().replaceAll('${{', "${{ '${{' }}")}`
    : undefined;
  const fix = { affected: targets ?? true, ...scope };
  // On a laptop, what changes during a check is the user's saves. They are neither its fault nor its to take back.
  const writes = isCi() ? undefined : [];
  const workflow = check
    ? {
        name: 'check',
        edits: false,
        writes,
        tasks: [{ id: 'check', fix, using: [], attempts: 0, fixers: false }],
      }
    : {
        name: 'heal',
        tasks: [{ id: 'heal', fix, patience: PATIENCE, keepProgress, prompt, allow }],
        budget: { ...BUDGET, ...configuration().readConfig(workspace).budget, ...request.budget },
      };
  const text = `${JSON.stringify(workflow, null, 2)}\n`;
  makeIgnoredFolder(stateDir, 0o700);
  const file = join(stateDir, 'workflows', `${workflow.name}-${sha256(text).slice(0, 8)}.json`);
  replaceFile(file, text, { durable: false });
  const forCheck = check && { instincts: false as const, rollback: isCi() && rest.rollback !== false };
  return { ...rest, cwd: workspace, file, inputs: {}, ...forCheck };
}

export function checkAllowFlags(allow: readonly string[]): void {
  for (const given of allow) {
    const fault = configuration().findAllowFault(given);
    if (fault) throw new InputError(`--allow is "${given}", but ${fault}`);
  }
}
