// A cause is the errors that share a code and the shape of a message, in any project.
import { dependenciesOf, type ErrorSite, gistOf, headlineOf } from '#checks';
import { type Category, shapeOf } from '#diagnose';
import type { GraphProject } from '#disk';

/** Within a project, the earlier may well be why the later fail. */
const ORDER: Category[] = ['install', 'typecheck', 'build', 'runtime', 'lint', 'test', 'format'];

export interface Cause {
  key: string;
  title: string;
  errors: ErrorSite[];
  projects: string[];
}

/** The most upstream comes first, and so does each cause's most upstream error. */
export function groupByCause(errors: readonly ErrorSite[], graph: readonly GraphProject[]): Cause[] {
  const depths = new Map<string | undefined, number>([[undefined, 0]]);
  // A project always has more dependencies, at any depth, than a project that it depends on.
  for (const { project } of errors)
    if (project !== undefined && !depths.has(project))
      depths.set(project, dependenciesOf(graph, project).length);
  const rankOf = ({ project, category }: ErrorSite) =>
    Number(depths.get(project)) * (ORDER.length + 1) +
    (ORDER.includes(category) ? ORDER.indexOf(category) : ORDER.length);
  // Nx ends its tasks in any order, and the same tree must give the same questions.
  const sorted = errors.toSorted(
    (a, b) => rankOf(a) - rankOf(b) || (a.project ?? '').localeCompare(b.project ?? '', 'en'),
  );

  const groups = new Map<string, ErrorSite[]>();
  for (const error of sorted) {
    const key = causeKeyOf(error);
    if (!groups.get(key)?.push(error)) groups.set(key, [error]);
  }
  return [...groups].map(([key, own]) => ({
    key,
    title: (own.length > 1 ? gistOf : headlineOf)(own[0] as ErrorSite),
    errors: own,
    projects: [...new Set(own.flatMap(({ project }) => project ?? []))],
  }));
}

/** A message that is only a file's name, as from a formatter, has no shape. */
export function causeKeyOf({ code, message, file, category }: ErrorSite): string {
  return JSON.stringify([code, message === file ? category : shapeOf(message)]);
}
