// What an error is about: the names in its message and on its line.
import { join } from 'node:path';
import type { ErrorSite } from '#checks';
import { readIfThere } from '#disk';
import { listQuotedNames } from '#refactor';

const MOST_ERRORS = 8;
const MOST_NAMES = 8;
const KEYWORD =
  /^(const|let|var|function|return|import|export|from|type|interface|class|new|await|async|if|else|for|of|in|as|is|this|default|extends|true|false|null|undefined|any|void|string|number|boolean)$/;

/** The most telling first: the name at the error's place, those that it quotes, and then others on its line. */
export function namesOf(errors: readonly ErrorSite[], workspace: string): string[] {
  const firstErrors = errors.slice(0, MOST_ERRORS);
  const told = firstErrors.flatMap(({ message }) => [...listQuotedNames(message.split('\n')[0] ?? '')]);
  const atSites = firstErrors.map((error) => {
    const { column = 1 } = error;
    const words = [...readSiteLine(error, workspace).matchAll(/[A-Za-z_$][\w$]+/g)];
    const distanceOf = ({ index }: RegExpExecArray) => Math.abs(index + 1 - column);
    return words.sort((left, right) => distanceOf(left) - distanceOf(right)).map(([word]) => word);
  });
  const names = [
    ...atSites.flatMap((words) => words.slice(0, 1)),
    ...told,
    ...atSites.flatMap((words) => words.slice(1, 4)),
  ];
  return [...new Set(names)].filter((name) => name.length > 1 && !KEYWORD.test(name)).slice(0, MOST_NAMES);
}

/** A line of a package's own declarations says nothing of what the workspace uses. */
export function readSiteLine({ path, line }: ErrorSite, workspace: string): string {
  const isOurs = path && line && !path.includes('node_modules/');
  return (
    (isOurs ? readIfThere(join(workspace, path))?.split('\n')[line - 1]?.slice(0, 400) : undefined) ?? ''
  );
}
