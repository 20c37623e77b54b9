import type { Tree } from '@nx/devkit';
import { isNode, isSeq, parseDocument, stringify } from 'yaml';
import { InputError, parseJson } from '#config';
import { appendToJson, editText } from '../edit-file';

type NewTask = { id: string } & Record<string, unknown>;

/** Adds a task at the end of a workflow file, and changes nothing else in it. */
export function appendTask(tree: Tree, file: string, task: NewTask): void {
  const refuseIfTaken = (tasks: unknown) => {
    if (Array.isArray(tasks) && tasks.some((one: { id?: unknown } | null) => one?.id === task.id)) {
      throw new InputError(`${file} has a task "${task.id}" already. Choose another name.`);
    }
  };
  editText(tree, file, (text) => {
    if (file.endsWith('.ts')) {
      refuseIfTaken(Array.from(text.matchAll(/\bid['"]?:\s*['"`]([\w-]+)/g), ([, id]) => ({ id })));
      return appendToCode(text, file, task);
    }
    const data: unknown = file.endsWith('.json') ? parseJson(text, file).data : parseYaml(text, file).toJS();
    refuseIfTaken((Object(data) as { tasks?: unknown }).tasks);
    return file.endsWith('.json') ? text : appendToYaml(text, file, task);
  });
  if (file.endsWith('.json')) appendToJson(tree, file, 'tasks', task);
}

function parseYaml(text: string, file: string) {
  const document = parseDocument(text);
  const [error] = document.errors;
  if (error)
    throw new InputError(`${file}:${error.linePos?.[0].line}: this is not valid YAML. Mend it first.`);
  return document;
}

function appendToYaml(text: string, file: string, task: NewTask): string {
  const document = parseYaml(text, file);
  const tasks = document.get('tasks', true);
  const last = isSeq(tasks) && !tasks.flow ? tasks.items.at(-1) : undefined;
  if (!isSeq(tasks) || !isNode(last) || !last.range || !tasks.range) {
    if (isSeq(tasks)) tasks.add(document.createNode(task));
    else document.set('tasks', [task]);
    return document.toString({ lineWidth: 0 });
  }
  const indent = ' '.repeat(tasks.range[0] - text.lastIndexOf('\n', tasks.range[0] - 1) - 1);
  const lineEnd = text.indexOf('\n', text.slice(0, last.range[1]).trimEnd().length);
  const at = lineEnd < 0 ? text.length : lineEnd;
  const added = stringify([task], { lineWidth: 0, singleQuote: true }).trimEnd().replace(/^/gm, indent);
  return `${text.slice(0, at)}\n${added}${text.slice(at) || '\n'}`;
}

function appendToCode(text: string, file: string, task: NewTask): string {
  const entry = JSON.stringify(task)
    .replace(/"(\w+)":/g, ' $1: ')
    .replace(/\}/g, ' }');
  const opening = /\btasks\s*:\s*\[/.exec(text);
  const token = /\/\/.*|\/\*[^]*?\*\/|(['"`])(?:\\[^]|(?!\1)[^])*\1|\S/g;
  let end = (token.lastIndex = opening ? opening.index + opening[0].length : text.length);
  let depth = 1;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    depth += match[0] === '[' ? 1 : match[0] === ']' ? -1 : 0;
    if (depth === 0)
      return `${text.slice(0, end)}${/[[,]/.test(text.charAt(end - 1)) ? '' : ','}\n    ${entry},${text.slice(end)}`;
    if (!/^\/[/*]/.test(match[0])) end = token.lastIndex;
  }
  throw new InputError(`${file} has no list "tasks: [ ... ]" to add to, so nothing was changed.`);
}
