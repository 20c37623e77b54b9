import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** Any model of the Llama architecture with ChatML turns will do. This one is Hugging Face's, under Apache 2.0. */
export const MODEL = process.env.MODEL ?? 'HuggingFaceTB/SmolLM2-1.7B-Instruct';
const FOLDER = process.env.MODELS_DIR ?? join(tmpdir(), 'knack-models');
const FILES = [
  'config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'special_tokens_map.json',
  'model.safetensors',
];
const MODELFILE = `FROM .
TEMPLATE """{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
`;

/** Starts a real server on loopback with the model, and gives an agent's settings for it. */
export async function startServer(kind: 'ollama' | 'llama.cpp', from = MODEL) {
  const name = from.replace(/.*\//, '');
  const host = `127.0.0.1:${await freePort()}`;
  const env = { PATH: process.env.PATH, HOME: FOLDER, OLLAMA_HOST: host, OLLAMA_NO_CLOUD: '1' };
  const ollama = (...args: string[]) =>
    execFileSync('ollama', args, { env, cwd: download(from, name), encoding: 'utf8', stdio: 'pipe' });
  let stop = await serve('ollama', ['serve'], env, `http://${host}/api/tags`);
  const model = name.toLowerCase();
  try {
    // Ollama turns the weights into the GGUF file that llama.cpp serves too.
    if (!ollama('list').includes(model)) ollama('create', model, '--quantize', 'q8_0');
    if (kind === 'ollama')
      return { stop, settings: { type: 'ollama', baseUrl: `http://${host}`, model, contextTokens: 2048 } };
    const [, file] = /^FROM (\/.*)$/m.exec(ollama('show', model, '--modelfile'));
    await stop();
    const args = [
      '--model',
      file,
      '--port',
      host.split(':')[1],
      '--ctx-size',
      '2048',
      '--parallel',
      '1',
      '--chat-template',
      'chatml',
      '--offline',
    ];
    // Ollama's conversion does not know this family's way of splitting words.
    if (name.startsWith('SmolLM')) args.push('--override-kv', 'tokenizer.ggml.pre=str:smollm');
    stop = await serve('llama-server', args, env, `http://${host}/health`);
    return { stop, settings: { type: 'openai-compatible', baseUrl: `http://${host}/v1`, model } };
  } catch (error) {
    await stop();
    throw error;
  }
}

function download(from: string, name: string): string {
  const folder = join(FOLDER, name);
  mkdirSync(folder, { recursive: true });
  for (const file of FILES.filter((one) => !existsSync(join(folder, one)))) {
    const address = `https://huggingface.co/${from}/resolve/main/${file}`;
    execFileSync('curl', ['-sSfL', '--remove-on-error', '-o', join(folder, file), address]);
  }
  writeFileSync(join(folder, 'Modelfile'), MODELFILE);
  return folder;
}

async function serve(program: string, args: string[], env: NodeJS.ProcessEnv, health: string) {
  mkdirSync(FOLDER, { recursive: true });
  const child = spawn(program, args, { env, stdio: 'ignore' });
  let fault;
  const ended = new Promise((resolve) => child.once('error', resolve).once('exit', resolve)).then(
    (why) => (fault = `${why}`),
  );
  while (
    !(await fetch(health).then(
      ({ ok }) => ok,
      () => false,
    ))
  ) {
    if (fault) throw new Error(`${program} did not start: ${fault}`);
    await sleep(200);
  }
  return () => {
    child.kill();
    return ended;
  };
}

function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  return new Promise((resolve) =>
    server.once('listening', () => {
      const { port } = server.address() as AddressInfo;
      server.close(() => resolve(port));
    }),
  );
}
