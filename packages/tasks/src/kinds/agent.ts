import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createAgent } from '#agents';
import { scrubberFor } from '#core';
import { CONFIG_FILE, InputError, suggest } from '#store';
import { renderText } from '../expression/evaluate';
import { text } from '../workflow/fields';
import { defineKind, type Setting } from './kind';

const EXAMPLE =
  '{ "agents": { "mine": { "type": "command", "command": ["node", "tools/my-agent.mjs"] } }, "defaultAgent": "mine" }';

export const agentKind = defineKind({
  key: 'agent',
  fields: {
    agent: text.describe('The prompt. The answer becomes the output "answer".'),
    using: text
      .optional()
      .describe(`An agent of ${CONFIG_FILE}. --agent overrules it. Default: the defaultAgent.`),
  },
  describe: ({ agent }) => agent,
  bind: ({ using }, setting) => chooseAgent(setting.agent ?? using, setting),
  words: (_, { agents }) => [
    CONFIG_FILE,
    ...Object.values(agents).flatMap((one) => (one.type === 'command' ? one.command : [])),
  ],
  async execute({ agent }, { context, lookup, bound, workspace, wants }) {
    const scrubber = scrubberFor(context.env, context.inputs);
    const prompt = scrubber.text(renderText(agent, lookup));
    const [promptFile, answerFile] = ['prompt.md', 'answer.md'].map((name) =>
      join(context.artifactsDir, name),
    ) as [string, string];
    writeFileSync(promptFile, prompt);
    const { text: answer } = await createAgent(bound.settings, { workspace }).ask(
      { prompt, edits: true, meter: { left: () => ({}), admit() {}, spend() {} } },
      context,
    );
    writeFileSync(answerFile, scrubber.text(answer));
    return {
      outputs: { answer: wants('answer') ? answer : scrubber.text(answer) },
      artifacts: [promptFile, answerFile],
    };
  },
});

/** No agent is ever started unless the configuration or a flag names it. */
export function chooseAgent(given: string | undefined, { config }: Pick<Setting, 'config'>) {
  const name = given ?? config.defaultAgent;
  const known = Object.keys(config.agents);
  const settings = name !== undefined && known.includes(name) ? config.agents[name] : undefined;
  if (name !== undefined && settings) return { name, settings };
  if (known.length === 0)
    throw new InputError(`it needs an agent, and none is named. Add one to ${CONFIG_FILE}: ${EXAMPLE}`);
  if (name === undefined)
    throw new InputError(
      `it needs an agent. Pass --agent=${known[0]}, or set "defaultAgent" in ${CONFIG_FILE}.`,
    );
  throw new InputError(`${CONFIG_FILE} has no agent "${name}".${suggest(name, known)}`);
}
