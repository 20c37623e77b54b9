import { join } from 'node:path';
import type { CheckResult } from '#checks';
import { type EngineCommandOptions, Scope } from '#core';
import { treePath } from '#disk';
import type { RepairSettings, RepairStep } from '../step';
import type { Remedy } from './remedies';

/** By error, TypeScript's own name for a fix that has only one right answer and changes no behaviour. */
const SAFE_FIXES: Record<string, string> = {
  TS4114: 'fixAddOverrideModifier',
  TS4115: 'fixAddOverrideModifier',
  TS4116: 'fixAddOverrideModifier',
  TS1484: 'convertToTypeOnlyImport',
  TS1485: 'convertToTypeOnlyImport',
  TS1205: 'convertToTypeOnlyExport',
  TS4111: 'fixNoPropertyAccessFromIndexSignature',
};

export function typescriptFixes(
  { errors, task }: CheckResult,
  { fixers }: RepairSettings,
  step: RepairStep,
): Remedy[] {
  const { tree, workspace, context } = step;
  const writes = new Scope(step.writes);
  const wanted = errors.flatMap(({ code = '', path }) => {
    const file = path && join(workspace, path);
    return file && Object.hasOwn(SAFE_FIXES, code) && writes.contains(treePath(tree.root, file) ?? '..')
      ? `${SAFE_FIXES[code]} ${file}`
      : [];
  });
  if (fixers !== undefined || wanted.length === 0) return [];
  const name = `TypeScript's code fixes${task ? ` in ${task.project}` : ''}`;
  const options: EngineCommandOptions = {
    label: name,
    input: [...new Set(wanted)].join('\n'),
    reject: false,
  };
  return [
    { name, apply: () => context.run([process.execPath, join(__dirname, 'apply-code-fixes.js')], options) },
  ];
}
