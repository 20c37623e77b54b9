import type { Tree } from '@nx/devkit';
import { applyEdits, modify, parse } from 'jsonc-parser';
import { CONFIG_FILE, editBehindBom } from '#disk';

interface Agent {
  type?: unknown;
  baseUrl?: unknown;
  body?: unknown;
}

/** All else in the file stays as it is written. */
export default function useOpenAiResponses(tree: Tree): void {
  const saved = tree.read(CONFIG_FILE, 'utf8') ?? '';
  const edited = editBehindBom(saved, changeTypes);
  if (edited !== saved) tree.write(CONFIG_FILE, edited);
}

function changeTypes(given: string): string {
  const { agents = {} } = Object(parse(given)) as { agents?: Record<string, Agent | null> };
  let text = given;
  for (const [name, agent] of Object.entries(agents)) {
    const isOpenAi =
      agent?.type === 'openai-compatible' &&
      /^https:\/\/api\.openai\.com\/v1\/?$/.test(String(agent.baseUrl));
    // Further fields are written for one API.
    if (isOpenAi && !agent.body)
      text = applyEdits(text, modify(text, ['agents', name, 'type'], 'openai', {}));
  }
  return text;
}
