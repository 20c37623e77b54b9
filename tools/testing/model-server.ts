import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { PROTOCOLS, type Saying } from './model-protocols';

export type Turn =
  | Saying
  | { status: number; message?: string; headers?: Record<string, string> }
  /** Sent as it is, with the status 200. */
  | { raw: string }
  /** Ends after its first chunk: in good order, or by dropping the connection. */
  | { cut: 'end' | 'reset' }
  | { hang: () => void };

const open: Server[] = [];

afterEach(() => open.splice(0).forEach((server) => server.close().closeAllConnections()));

/** A model on loopback that answers each request with the next turn, and then repeats the last. A `rule` may refuse one. */
export async function serveModel(turns: Turn[], isAside = (body) => !body, rule = (body) => !body && '') {
  const requests = [];
  const server = createServer(async (request, response) => {
    let text = '';
    for await (const chunk of request.setEncoding('utf8')) text += chunk;
    const chunksOf = PROTOCOLS.find(([path]) => path.test(request.url))?.[1];
    if (!chunksOf) {
      const models = [{ id: 'scripted', name: 'scripted:latest' }];
      response.setHeader('content-type', 'application/json');
      return response.end(JSON.stringify({ data: models, models, input_tokens: 100, totalTokens: 100 }));
    }
    const body = JSON.parse(text);
    const refusal = rule(body);
    const turn = refusal
      ? { status: 400, message: refusal }
      : isAside(body)
        ? { text: 'Aside.' }
        : turns[
            Math.min(
              requests.push({ body, text, url: request.url, headers: request.headers, at: Date.now() }),
              turns.length,
            ) - 1
          ];
    if ('hang' in turn) return turn.hang();
    if ('status' in turn) {
      const { status, message = 'scripted failure', headers } = turn;
      const error = request.url === '/api/chat' ? message : { type: 'api_error', code: status, message };
      return response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify({ type: 'error', error }));
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if ('raw' in turn) return response.end(turn.raw);
    if (!('cut' in turn)) return response.end(chunksOf(turn).join(''));
    response.write(chunksOf({ text: 'Half of an' })[0], () =>
      turn.cut === 'end' ? response.end() : response.destroy(),
    );
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  open.push(server);
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, requests, close: () => new Promise((resolve) => server.close(resolve)) };
}
