// A cause is the errors that one changed symbol explains, or else that share a code and the shape of a message.
import { dependenciesOf, type ErrorSite, gistOf, headlineOf } from '#checks';
import { type Category, shapeOf } from '#diagnose';
import { groupBy } from '#disk';
import { count, nameSome } from '#terminal';
import type { Graph } from './workspace';

/** Within a project, the earlier may well be why the later fail. */
const ORDER: Category[] = ['install', 'typecheck', 'build', 'runtime', 'lint', 'test', 'format'];

export interface Cause {
  key: string;
  title: string;
  errors: ErrorSite[];
  projects: string[];
}

/** The most upstream comes first, and so does each cause's most upstream error. */
export function groupByCause(errors: readonly ErrorSite[], graph: Graph): Cause[] {
  const depths = new Map<string | undefined, number>([[undefined, 0]]);
  // A project always has more dependencies, at any depth, than a project that it depends on.
  for (const { project } of errors)
    if (project !== undefined && !depths.has(project))
      depths.set(project, dependenciesOf(graph, project).length);
  const getRank = ({ project, category }: ErrorSite) =>
    Number(depths.get(project)) * (ORDER.length + 1) +
    (ORDER.includes(category) ? ORDER.indexOf(category) : ORDER.length);
  // Nx ends its tasks in any order, and the same tree must give the same brief.
  const sorted = errors.toSorted(
    (left, right) =>
      getRank(left) - getRank(right) || String(left.project).localeCompare(String(right.project), 'en'),
  );

  return [...groupBy(sorted, getCauseKey)].map(([key, sites]) => ({
    key,
    title: sites[0].cause ?? (sites.length > 1 ? gistOf(sites[0]) : headlineOf(sites[0])),
    errors: sites,
    projects: [...new Set(sites.flatMap(({ project }) => project ?? []))],
  }));
}

/** A message that is only a file's name, as from a formatter, has no shape. */
export function getCauseKey({ cause, code, message, file, category }: ErrorSite): string {
  return cause ?? JSON.stringify([code, message === file ? category : shapeOf(message)]);
}

/** As in "3 errors in cart, till". */
export function describeExtent(errors: number, projects: readonly string[]): string {
  return `${count(errors, 'error')}${projects.length > 0 ? ` in ${nameSome(projects)}` : ''}`;
}
