// A server that does not split a model's reasoning off leaves it in the reply. It is no part of the answer.

const OPENING = /^\s*<(think|thinking|thought|reasoning)>/;
/** Some templates write the opening tag themselves. */
const CLOSING = /^<\/think>|(?<!`)<\/think>[ \t]*$/m;

export function withoutThoughts(reply: string): string {
  const tag = OPENING.exec(reply)?.[1];
  if (tag) {
    const end = reply.indexOf(`</${tag}>`);
    return end < 0 ? '' : withoutThoughts(reply.slice(end + tag.length + 3).trimStart());
  }
  const closing = CLOSING.exec(reply);
  const before = reply.slice(0, closing?.index);
  if (!closing || before.includes('<think>') || /^\W*FILE:/i.test(before) || isInEdit(before)) return reply;
  return withoutThoughts(reply.slice(closing.index + closing[0].length).trimStart());
}

/** Whether some thoughts seem to end in a text that was taken for a file. */
export function endsThoughts(text: string): boolean {
  return CLOSING.test(text) && !text.includes('<think>');
}

/** Where that cannot be told, it is taken to be so, and the edit is then refused. */
function isInEdit(before: string): boolean {
  let fence = '';
  let isInSearch = false;
  for (const line of before.split('\n')) {
    const [, marks = '', info] = /^(`{3,})(.*)/.exec(line.trimEnd()) ?? [];
    if (marks && fence && info && marks.length >= fence.length) return true;
    if (marks && (!fence || (!info && marks.length >= fence.length))) fence = fence ? '' : marks;
    if (/^(<{5,} ?SEARCH|>{5,} ?REPLACE)/.test(line)) isInSearch = line.startsWith('<');
  }
  return fence !== '' || isInSearch;
}
