// What each provider's documentation says that it refuses. Each rule gives the words of a 400, or nothing.

const lacksReasoning = (body, has) => body.messages.some((message) => message.tool_calls && !has(message));

export const RULES = {
  deepseek: (body) =>
    lacksReasoning(body, (message) => message.reasoning_content) &&
    'The reasoning_content must be passed back.',

  gemini: (body) =>
    lacksReasoning(body, (message) => message.tool_calls[0].extra_content?.google?.thought_signature) &&
    'Function call is missing a thought_signature.',

  ollama: (body) => lacksReasoning(body, (message) => message.thinking) && 'The thinking did not come back.',

  anthropic({ messages }) {
    const calling = messages.filter(({ content }) => content.some(({ type }) => type === 'tool_use'));
    if (calling.some(({ content: [first] }) => !first.signature?.startsWith('signed-')))
      return 'An assistant message must start with its thinking block.';
    return (
      messages.some(({ content }) => content.some(({ text }) => text === '')) && 'Text must not be empty.'
    );
  },

  /** With nothing stored, a reference to an earlier item finds none. */
  responses({ input, store, include = [] }) {
    if (store !== false || !include.includes('reasoning.encrypted_content'))
      return 'The reasoning would be stored.';
    const isLost = (item, at) => item.type === 'function_call' && !input[at - 1].encrypted_content;
    return input.some(isLost) && 'A function_call was provided without its required reasoning item.';
  },

  azureChat: (body) =>
    'max_tokens' in body &&
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",

  /** A context of 4,096 tokens, of which the prompt takes 1,000. */
  vllm: ({ max_tokens: most }) =>
    most + 1000 > 4096 &&
    `This model's maximum context length is 4096 tokens. However, you requested ${most + 1000} tokens (1000 in the messages, ${most} in the completion).`,

  openRouter: (body) => body.tools && 'No endpoints found that support tool use.',
};
