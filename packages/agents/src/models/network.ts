import { EnvHttpProxyAgent, fetch, type RequestInit } from 'undici';
import type { Environment } from '#core';

/** A proxy would look for these on its own machine. */
const LOOPBACK = 'localhost,127.0.0.1,[::1]';

/** A `fetch` that heeds `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. Node's own does not. */
export function openNetwork(env: Readonly<Environment>): { fetch: typeof globalThis.fetch; close(): void } {
  const read = (name: string) => env[name.toLowerCase()] ?? env[name] ?? '';
  const exempt = read('NO_PROXY').trim();
  const dispatcher = new EnvHttpProxyAgent({
    httpProxy: read('HTTP_PROXY'),
    httpsProxy: read('HTTPS_PROXY'),
    noProxy: exempt === '*' ? exempt : `${exempt},${LOOPBACK}`,
    proxyTunnel: false,
  });
  return {
    fetch: async (url, init) =>
      (await fetch(url as string, { ...(init as RequestInit), dispatcher })) as unknown as Response,
    close: () => void dispatcher.destroy().catch(() => {}),
  };
}
