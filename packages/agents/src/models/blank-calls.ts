// Some servers end a reply with a tool call that names no tool. The SDK would fail the whole reply for it.

interface CallDelta {
  index?: number;
  id?: string | null;
  function?: { name?: string | null; arguments?: string | null };
}

/** A `fetch` whose stream of chat completions has no such calls. */
export function withoutBlankCalls(fetcher: typeof fetch): typeof fetch {
  return async (url, init) => {
    const response = await fetcher(url, init);
    if (!response.ok || !response.body) return response;
    const lines = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(filterLines());
    return new Response(lines.pipeThrough(new TextEncoderStream()), response);
  };
}

function filterLines(): TransformStream<string, string> {
  const named = new Set<number | undefined>();
  /** A call's id may come before its name. */
  const ids = new Map<number | undefined, string>();
  const keep = (call: CallDelta): CallDelta[] => {
    const {
      index,
      id,
      function: { name, arguments: given } = {},
    } = { ...call, function: call.function ?? undefined };
    if (id) ids.set(index, id);
    if (name) named.add(index);
    const says = name || (named.has(index) ? given : given?.replace(/^\s*\{\s*\}\s*$/, ''));
    return says ? [{ ...call, id: name ? id || ids.get(index) : id }] : [];
  };
  const filter = (line: string): string => {
    if (!line.startsWith('data:') || !line.includes('"tool_calls"')) return line;
    try {
      const isCalls = (key: string, value: unknown): value is CallDelta[] =>
        key === 'tool_calls' && Array.isArray(value);
      const chunk: unknown = JSON.parse(line.slice('data:'.length), (key, value: unknown) =>
        isCalls(key, value) ? value.flatMap(keep) : value,
      );
      return `data: ${JSON.stringify(chunk)}`;
    } catch {
      // The SDK says what is wrong with it.
      return line;
    }
  };
  let rest = '';
  return new TransformStream({
    transform(text, stream) {
      const lines = (rest + text).split('\n');
      rest = lines.pop() ?? '';
      for (const line of lines) stream.enqueue(`${filter(line)}\n`);
    },
    flush: (stream) => stream.enqueue(filter(rest)),
  });
}
