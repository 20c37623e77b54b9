// What reviews have found. It is read from their targets' outputs, which a cache hit restores too.
import { join } from 'node:path';
import { z } from 'zod';
import { lastProjectGraph, outputFolder, readIfThere, type WorkspacePaths } from '#disk';
import type { RunView } from '../view/view';
import { type Annotation, fileOf } from './annotations';

const SEVERITIES = ['high', 'medium', 'low'];

const finding = z.object({
  message: z.string(),
  file: z.string().optional(),
  line: z.int().positive().optional().catch(undefined),
  severity: z.string().default('finding'),
});
const reviewOutputs = z.object({ findings: z.array(finding) });
const runRecord = z.object({ tasks: z.array(z.object({ outputs: z.unknown() })) });

/** The most serious first. */
export function readFindings(place: WorkspacePaths, view: RunView | undefined): Annotation[] {
  const graph = lastProjectGraph(place.workspace);
  const stored = graph.flatMap(({ folder, targets }) =>
    Object.entries(targets).flatMap(([name, { executor }]) => {
      if (executor !== 'nx-knack:agent-workflow') return [];
      const text = readIfThere(join(place.workspace, outputFolder(folder, name), 'run.json'));
      const { data } = runRecord.safeParse(text && JSON.parse(text));
      return data?.tasks.map(({ outputs }) => ({ folder, outputs })) ?? [];
    }),
  );
  const latest = (view?.tasks ?? []).map(({ project, outputs }) => ({
    folder: graph.find(({ name }) => name === project)?.folder ?? '',
    outputs,
  }));

  const findings = [...stored, ...latest].flatMap(({ folder, outputs }) =>
    (reviewOutputs.safeParse(outputs).data?.findings ?? []).map(({ file, ...rest }) => ({
      ...rest,
      file: fileOf({ file }, folder, place),
    })),
  );
  const distinct = new Map(findings.map((found) => [JSON.stringify(found), found]));
  const rankOf = (severity: string) => (SEVERITIES.includes(severity) ? SEVERITIES.indexOf(severity) : 1);
  return [...distinct.values()]
    .sort((left, right) => rankOf(left.severity) - rankOf(right.severity))
    .map(({ severity, ...rest }) => ({ ...rest, title: `Review: ${severity}` }));
}
