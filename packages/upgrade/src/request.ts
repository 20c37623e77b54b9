// The packages that someone has asked to upgrade.
import { rcompare, valid } from 'semver';
import { Refusal } from '#disk';
import type { RepairStep } from '#repair';
import { oneLine } from '#terminal';
import { moduleOf } from './bumps';

const REQUEST = /^((?:@[\w][\w.~-]*\/)?\w[\w.~-]*)(?:@([\w^~.*+-]+))?$/;

export interface Wanted {
  name: string;
  version: string;
}

/** Reads `zod@4 jest@30.0.5, react`. With no version, it is the latest. */
export function parseRequest(text: string): Wanted[] {
  const words = text.split(/[\s,]+/).filter(Boolean);
  if (words.length === 0) throw new Refusal('"upgrade" names no package. Write them as in: zod@4 jest@30');
  return words.map((word) => {
    const [, name, version = 'latest'] = REQUEST.exec(word) ?? [];
    if (!name)
      throw new Refusal(
        `"${oneLine(word, 80)}" is no package with a version. Write it as in: zod@4, zod@4.1.0 or zod@latest`,
      );
    return { name, version };
  });
}

/** Asks the user's registry for the highest version that fits. */
export async function resolveVersion(
  { name, version }: Wanted,
  { context, workspace, site }: RepairStep,
): Promise<Wanted> {
  if (valid(version)) return { name, version };
  const options = { cwd: workspace, env: site.hidden };
  const { stdout } = await context.run(
    ['npm', 'view', '--json', '--', `${name}@${version}`, 'version'],
    options,
  );
  const [highest] = [JSON.parse(stdout.trim() || '[]') as string | string[]].flat().sort(rcompare);
  if (!highest) throw new Refusal(`the registry has no version of ${name} that fits "${version}"`);
  return { name, version: highest };
}

/** Packages that are released together can only be upgraded together: `react`, `react-dom` and `@types/react`. */
export function groupByFamily(wanted: readonly Wanted[]): Wanted[][] {
  const families = new Map<string, Wanted[]>();
  for (const dependency of wanted) {
    const module = moduleOf(dependency.name);
    const family = module.startsWith('@')
      ? module.slice(1).replace(/\/.*/, '')
      : module.replace(/^(babel|ts)-|-.*/g, '');
    if (!families.get(family)?.push(dependency)) families.set(family, [dependency]);
  }
  return [...families.values()];
}
