// Tool calls that come as text, as they do from a server that does not know the model's way of writing them.
import type { ToolCall } from './request';

const TAGGED = /<tool_call>([^]*?)(?:<\/tool_call>|$)|(<function=\w+>[^]*?(?:<\/function>|$))/g;
const MARKUP =
  /^\s*(<tool_calls?>|<function[=_]|<invoke name=|\[TOOL_CALLS\]|<[|｜](tool|python_tag|channel|DSML))|<tool_call>\s*[{<]/m;

type TextCall = Omit<ToolCall, 'toolCallId'>;

/** Gives 'unreadable' for a reply that is meant as a call, and cannot be made one. */
export function readTextCalls(reply: string, offered: readonly string[]): TextCall[] | 'unreadable' {
  const bare = reply
    .trim()
    .replace(/^(```\w*|\[TOOL_CALLS\])|```$/g, '')
    .trim();
  // What stands in a block of code, or in an edit, is quoted.
  const spoken = reply.replace(/^(`{3,})[^]*?^\1|^<{5,} ?SEARCH[^]*?^>{5,}|`[^`\n]*`/gm, '');
  const isMarked = MARKUP.test(spoken) || /^<(tool_call>|function=)/.test(bare);
  const tagged = isMarked
    ? Array.from(bare.matchAll(TAGGED), ([, inner, whole]) => inner ?? whole ?? '')
    : [];
  const calls = (tagged.length > 0 ? tagged : [bare]).flatMap(readCalls);
  if (calls.length > 0 && calls.every((call) => call && (isMarked || offered.includes(call.toolName))))
    return calls as TextCall[];
  const naming = new RegExp(
    `^\\s*\\[?\\{\\s*"name":\\s*"(${offered.join('|')})",\\s*"(arguments|parameters)"`,
    'm',
  );
  return isMarked || (!/^\W*FILE:/im.test(reply) && naming.test(reply)) ? 'unreadable' : [];
}

function readCalls(text: string): (TextCall | undefined)[] {
  const toolName = /^\s*<function=(\w+)>/.exec(text)?.[1];
  if (toolName) {
    const parameters = Array.from(
      text.matchAll(/<parameter=(\w+)>\n?([^]*?)\n?<\/parameter>/g),
      ([, name, value]) => [name, value],
    );
    const isWhole = parameters.length === text.split('<parameter=').length - 1;
    return [isWhole ? { toolName, input: Object.fromEntries(parameters) } : undefined];
  }
  try {
    return [JSON.parse(text) as unknown].flat().map((one) => {
      const { name, arguments: given, parameters } = Object(one) as Record<string, unknown>;
      const input = given ?? parameters;
      if (typeof name !== 'string' || !input) return undefined;
      return { toolName: name, input: typeof input === 'string' ? (JSON.parse(input) as unknown) : input };
    });
  } catch {
    return [undefined];
  }
}
