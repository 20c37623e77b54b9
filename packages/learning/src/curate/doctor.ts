import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { configuration } from '#config';
import { listFolder, readIfThere, type WorkspacePaths } from '#disk';
import { installedHooks } from '../clients/install';
import { describeObserver, observerStatus } from '../observer/status';
import { logFiles, readLog } from '../record/log';
import { findLearningPaths, type LearningPaths } from '../record/paths';
import { hasLearned } from '../record/workspaces';
import { listInstincts } from './manage';

/** For `knack doctor`: each source's last event and last fault, and the files that cannot be read. */
export function examineLearning(
  place: WorkspacePaths,
): { ok: boolean | null; subject: string; detail: string }[] {
  const paths = findLearningPaths(place);
  if (!paths) return [{ ok: null, subject: 'learning', detail: 'turned off in the configuration' }];
  const { instincts, faults } = hasLearned(paths) ? listInstincts(place) : { instincts: [], faults: [] };
  const last = lastEvents(paths);
  const hooks = installedHooks(place);
  const traces = join(paths.folder, 'traces');
  const sources = [...new Set([...hooks.map(({ name }) => name), ...last.keys(), ...listFolder(traces)])].map(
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
    examineObserver(paths),
    ...sources,
  ];
}

function examineObserver(paths: LearningPaths) {
  const status = observerStatus(paths, configuration().readConfig(paths.workspace).observer);
  const { setAside, lastFault } = status.model ?? {};
  const ok = setAside || lastFault ? false : status.enabled || null;
  return { ok, subject: 'observer', detail: describeObserver(status).join('\n') };
}

function lastEvents(paths: LearningPaths): Map<string, number> {
  const last = new Map<string, number>();
  for (const { source, at } of logFiles(paths).flatMap((file) => readLog(file, 8 * 2 ** 20)))
    last.set(source, Math.max(at, last.get(source) ?? 0));
  return last;
}
