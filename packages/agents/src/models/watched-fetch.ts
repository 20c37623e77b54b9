import type { Environment, Values } from '#core';
import { AgentError } from '../contract';
import { openNetwork } from './network';
import { headersOf, type ModelSettings } from './settings';

const LARGEST_REPLY_BYTES = 64 * 2 ** 20;

interface Watch {
  fetch: typeof fetch;
  signal: AbortSignal;
  /** Gives the body that was sent, if a reply began. */
  stop(): Values | undefined;
}

/** A `fetch` that adds the settings' headers and fields, and gives up on silence and on a reply without end. */
export function watchedFetch(settings: ModelSettings, env: Readonly<Environment>): Watch {
  const { timeoutSeconds: seconds = 300, body: fields = {} } = settings;
  const network = openNetwork(env);
  const controller = new AbortController();
  const timer = setTimeout(
    () => controller.abort(new Error(`it was silent for ${seconds} s`)),
    seconds * 1000,
  );
  let answered: Values | undefined;
  let bytes = 0;
  const watched: typeof fetch = async (url, init) => {
    const body = merge(JSON.parse(String(init?.body)) as Values, fields);
    const headers = { ...Object.fromEntries(new Headers(init?.headers)), ...headersOf(settings, env) };
    // A redirect could carry the key to another host.
    const response = await network.fetch(url, {
      ...init,
      headers,
      body: JSON.stringify(body),
      redirect: 'manual',
    });
    if (response.ok) answered = body;
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        timer.refresh();
        if ((bytes += chunk.length) > LARGEST_REPLY_BYTES)
          controller.abort(new AgentError('the reply is past the limit of 64 MB'));
        stream.enqueue(chunk);
      },
    });
    const { status, statusText } = response;
    return new Response(response.body?.pipeThrough(counter), {
      status,
      statusText,
      headers: [...response.headers],
    });
  };
  const stop = () => {
    clearTimeout(timer);
    setImmediate(() => {
      controller.abort();
      network.close();
    });
    return answered;
  };
  return { fetch: watched, signal: controller.signal, stop };
}

function merge(own: Values, given: Values): Values {
  const isObject = (value: unknown): value is Values =>
    typeof value === 'object' && value !== null && !Array.isArray(value);
  const merged = Object.entries(given).map(([key, value]) => {
    const old = own[key];
    return [key, isObject(old) && isObject(value) ? merge(old, value) : (value ?? undefined)];
  });
  return { ...own, ...Object.fromEntries(merged) } as Values;
}
