import { askGit, lastProjectGraph } from '#disk';

const NAME_OR_PATH = /^[\w@./-]+$/;

/**
 * Tells whether a value is a part of a tracked file's path, or of a project's or a target's name. Such a value is no
 * secret, and errors could not be placed without it. The workspace is read at the first question.
 */
export function createWordTest(workspace: string): (value: string) => boolean {
  const answers = new Map<string, boolean>();
  let words: string | undefined;
  return (value) => {
    if (!NAME_OR_PATH.test(value)) return false;
    const answer = answers.get(value) ?? holdsWord((words ??= listWords(workspace)), value);
    answers.set(value, answer);
    return answer;
  };
}

function listWords(workspace: string): string {
  const names = lastProjectGraph(workspace).flatMap(({ name, folder, targets }) => [
    name,
    folder,
    ...Object.keys(targets),
    ...Object.values(targets).flatMap(({ configurations = {} }) => Object.keys(configurations)),
  ]);
  const paths = askGit(workspace, ['ls-files', '-z']);
  return [workspace, ...new Set(names), paths].join('\0');
}

function holdsWord(words: string, value: string): boolean {
  const word = value.replace(/^\.?\/|\/$/g, '').replaceAll('.', '\\.');
  return new RegExp(`(?<![a-zA-Z\\d])${word}(?![a-zA-Z\\d])`).test(words);
}
