import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, type Place, suggest } from '#store';
import { installedHooks } from './clients/install';
import type { FixReport } from './instincts/absorb';
import { renderInstinct } from './instincts/file';
import { type Known, type Library, load } from './instincts/library';
import { withLibrary } from './instincts/open';
import { type Home, homeOf, namesIn, readIfThere, replace, storedHome } from './observe/home';
import { drainSpool, logFiles, readLog } from './observe/log';
import { replayEvents } from './pair/past';

function opened<T>(place: Place, use: (library: Library) => T): T {
  const home = storedHome(place);
  drainSpool(home, (waiting) => replayEvents(home, waiting));
  return withLibrary(home, {}, use);
}

export function listFixes(place: Place): FixReport[] {
  const rows = opened(place, ({ db }) =>
    db.all<{ json: string }>('SELECT json FROM fixes ORDER BY at, rowid'),
  );
  return rows.map(({ json }) => JSON.parse(json) as FixReport);
}

export function listInstincts(place: Place): { instincts: Known[]; faults: string[] } {
  return opened(place, (library) => ({ instincts: library.find(), faults: library.faults() }));
}

/** By its id, or by a start or an end that only one has. */
export function findInstinct(place: Place, id: string): Known {
  const { instincts } = listInstincts(place);
  const near = instincts.filter((one) => id && (one.id.startsWith(id) || one.id.endsWith(id)));
  const found = near.find((one) => one.id === id) ?? (near.length === 1 ? near[0] : undefined);
  if (found) return found;
  if (near.length > 1) throw new InputError(`"${id}" fits ${near.length} instincts. Give more of the id.`);
  throw new InputError(
    `There is no instinct "${id}".${
      suggest(
        id,
        instincts.map((one) => one.id),
      ) || ' None has been learned yet.'
    }`,
  );
}

/** Moves an instinct into the team's folder, and gives its new path. */
export function approveInstinct(place: Place, { id, file, approved }: Known): string {
  const target = join(place.workspace, '.knack/instincts', `${id}.md`);
  const { instinct } = load(file);
  if (approved || !instinct) return file;
  if (existsSync(target))
    throw new InputError(`${target} exists already, and is not this instinct. Move it away first.`);
  mkdirSync(join(target, '..'), { recursive: true });
  writeFileSync(target, renderInstinct(instinct));
  rmSync(file);
  return target;
}

/** Sets an instinct aside for good: the same lesson is not learned again. Gives where it is kept. */
export function rejectInstinct(place: Place, { id, file }: Known): string {
  const home = storedHome(place);
  const target = join(home.folder, 'rejected', `${id}.md`);
  replace(home, target, readIfThere(file) ?? '');
  for (const one of [file, join(home.folder, 'instincts', `${id}.md`)]) rmSync(one, { force: true });
  return target;
}

/** For `knack doctor`: each source's last event and last fault, and the files that cannot be read. */
export function examineLearning(place: Place): { ok: boolean | null; subject: string; detail: string }[] {
  const home = homeOf(place);
  if (!home) return [{ ok: null, subject: 'learning', detail: 'turned off in the configuration' }];
  const { instincts, faults } =
    existsSync(home.folder) || existsSync(join(home.workspace, '.knack/instincts'))
      ? listInstincts(place)
      : { instincts: [], faults: [] };
  const last = lastEvents(home);
  const hooks = installedHooks(place);
  const traces = join(home.folder, 'traces');
  const sources = [...new Set([...hooks.map(({ name }) => name), ...last.keys(), ...namesIn(traces)])].map(
    (source) => {
      const script = hooks.find(({ name }) => name === source)?.script;
      const faultAt = statSync(join(traces, source), { throwIfNoEntry: false })?.mtimeMs;
      const eventAt = last.get(source);
      const missing = script !== undefined && !existsSync(script);
      const detail = [
        missing && `${script} is missing. Install the packages, or run: knack hooks install ${source}`,
        (script ?? eventAt) && (eventAt ? `last event ${new Date(eventAt).toISOString()}` : 'no event yet'),
        faultAt &&
          `last fault ${new Date(faultAt).toISOString()}: ${readIfThere(join(traces, source))?.trim()}`,
      ];
      return {
        ok: missing ? false : faultAt || !eventAt ? null : true,
        subject: `learning from ${source}`,
        detail: detail.filter(Boolean).join('; '),
      };
    },
  );
  return [
    {
      ok: faults.length === 0,
      subject: 'instincts',
      detail: [`${instincts.length} can be read`, ...faults].join('\n'),
    },
    ...sources,
  ];
}

function lastEvents(home: Home): Map<string, number> {
  const last = new Map<string, number>();
  for (const { source, at } of logFiles(home).flatMap((file) => readLog(file, 8 * 2 ** 20)))
    last.set(source, Math.max(at, last.get(source) ?? 0));
  return last;
}
