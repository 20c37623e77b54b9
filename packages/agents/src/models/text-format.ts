import type { Edit } from './edit';
import type { ToolCall } from './request';

export const TEXT_FORMAT = `To change a file, write "FILE:" and its path on a line, and then all of its new content between two lines of \`\`\`.
For a small change to a long file, write this under the "FILE:" line instead:
<<<<<<< SEARCH
the lines as they are now
=======
the lines that replace them
>>>>>>> REPLACE`;

export const READ_FORMAT = 'To see a file first, reply with only "READ:" and its path.';

/** A file as the model is shown it, in the form in which it should write one. */
export function showFile(name: string, text: string): string {
  const fence = '`'.repeat(Math.max(2, ...(text.match(/^`{3,}/gm) ?? []).map((run) => run.length)) + 1);
  return `FILE: ${name}\n${fence}\n${text.replace(/\n$/, '')}\n${fence}`;
}

/**
 * The edits in a reply. Small models often leave the "FILE:" line out, so a block with no name is taken for
 * a new version of a shown file if it has at least half of that file's lines.
 */
export function readEdits(reply: string, shown: ReadonlyMap<string, string>): Edit[] {
  const lines = reply.split(/\r?\n/);
  const edits: Edit[] = [];
  const indexOf = (pattern: RegExp, from: number) => {
    for (let at = from; at < lines.length; at++) if (pattern.test(lines[at] ?? '')) return at;
    return Infinity;
  };
  let path: string | undefined;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const fence = /^`{3,}/.exec(line)?.[0];
    if (/^<{5,} ?SEARCH/.test(line)) {
      const middle = indexOf(/^={5,}\s*$/, at);
      const end = indexOf(/^>{5,} ?REPLACE/, middle);
      const [old, fresh] = [lines.slice(at + 1, middle), lines.slice(middle + 1, end)].map((part) =>
        part.join('\n'),
      );
      const target = path ?? [...shown].find(([, text]) => old && text.includes(old))?.[0];
      if (target && end < Infinity) edits.push({ path: target, old, new: fresh });
      at = end;
    } else if (fence) {
      const end = indexOf(new RegExp(`^${fence}\\s*$`), at + 1);
      const body = lines.slice(at + 1, end);
      if (end === Infinity) break;
      // Models also put a fence around the format itself.
      if (body.some((inner, index) => /^<{5,} ?SEARCH/.test(inner) || (index === 0 && pathIn(inner)))) {
        const named = pathIn(body[0] ?? '');
        if (named && !body.some((inner) => /^(<{5,}|```)/.test(inner)))
          edits.push({ path: named, new: `${body.slice(1).join('\n')}\n` });
        else edits.push(...readEdits([path ? `FILE: ${path}` : '', ...body].join('\n'), shown));
      } else {
        const target = path ?? likeliest(body, shown);
        if (target) edits.push({ path: target, new: `${body.join('\n')}\n` });
      }
      [path, at] = [undefined, end];
    } else {
      path = pathIn(line) ?? path;
    }
  }
  return edits;
}

export function readRequests(reply: string): string[] {
  return Array.from(reply.matchAll(/^READ: *`?([^`\n]+?)`? *$/gm), ([, path = '']) => path);
}

/** A tool call that came as text, as some servers pass it on. Only a reply that is nothing else counts. */
export function readTextCall(
  reply: string,
  offered: readonly string[],
): Omit<ToolCall, 'toolCallId'> | undefined {
  const bare = reply
    .trim()
    .replace(/^(```\w*|<tool_call>)|(```|<\/tool_call>)$/g, '')
    .trim();
  const tagged = /^<function=(\w+)>/.exec(bare)?.[1];
  if (tagged && offered.includes(tagged)) {
    const parameters = bare.matchAll(/<parameter=(\w+)>\n?([^]*?)\n?<\/parameter>/g);
    return {
      toolName: tagged,
      input: Object.fromEntries(Array.from(parameters, ([, name, value]) => [name, value])),
    };
  }
  try {
    const { name, ...rest } = Object(JSON.parse(bare)) as {
      name?: string;
      arguments?: unknown;
      parameters?: unknown;
    };
    const input = rest.arguments ?? rest.parameters;
    return name && input && offered.includes(name) ? { toolName: name, input } : undefined;
  } catch {
    return undefined;
  }
}

function pathIn(line: string): string | undefined {
  return /^[\s#*/]{0,8}FILE:[\s*`]{0,4}([^*`]*[^\s*`])[\s*`]*$/i.exec(line.slice(0, 500))?.[1];
}

function likeliest(body: readonly string[], shown: ReadonlyMap<string, string>): string | undefined {
  const squeezed = (line: string) => line.replace(/\s/g, '');
  const written = new Set(body.map(squeezed));
  const shares = [...shown].map(([name, text]) => {
    const own = text.split('\n').flatMap((line) => squeezed(line) || []);
    const isWhole = written.has(own[0] ?? '') || body.length >= own.length;
    return { name, share: isWhole ? own.filter((line) => written.has(line)).length / own.length : 0 };
  });
  return shares.filter(({ share }) => share >= 0.5).sort((a, b) => b.share - a.share)[0]?.name;
}
