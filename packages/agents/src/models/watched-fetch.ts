import { AgentError } from '../contract';

const LARGEST_REPLY_BYTES = 64 * 2 ** 20;
/** A `fetch` that gives up on silence and on a reply without end. `stop` says whether a reply began. */
export function watchedFetch(seconds: number): { fetch: typeof fetch; signal: AbortSignal; stop(): boolean } {
  const controller = new AbortController();
  const timer = setTimeout(
    () => controller.abort(new Error(`it was silent for ${seconds} s`)),
    seconds * 1000,
  );
  let began = false;
  let bytes = 0;
  const watched: typeof fetch = async (url, init) => {
    // A redirect could carry the key to another host.
    const response = await fetch(url, { ...init, redirect: 'manual' });
    began = response.ok;
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        timer.refresh();
        if ((bytes += chunk.length) > LARGEST_REPLY_BYTES)
          controller.abort(new AgentError('the reply is past the limit of 64 MB'));
        stream.enqueue(chunk);
      },
    });
    return new Response(response.body?.pipeThrough(counter), response);
  };
  const stop = () => {
    clearTimeout(timer);
    setImmediate(() => controller.abort());
    return began;
  };
  return { fetch: watched, signal: controller.signal, stop };
}
