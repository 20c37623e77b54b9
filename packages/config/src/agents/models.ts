import { z } from 'zod';
import { price, variableName } from './fields';

const fields = {
  model: z.string().min(1).describe("The model's name on the server."),
  baseUrl: z
    .string()
    .regex(/^https?:\/\/[^\s@/?#]+(\/[^\s?#]*)?$/, {
      error: 'it must be an http or https address, with no password or query',
      abort: true,
    })
    .refine(URL.canParse, 'it must be an address'),
  apiKeyEnv: variableName.optional().describe('The environment variable that holds the key.'),
  temperature: z.number().min(0).max(2).optional().describe('Sent to the models that take one.'),
  seed: z.int().optional().describe('Sent to the servers that take one.'),
  reasoningEffort: z
    .string()
    .min(1)
    .optional()
    .describe("How much the model thinks, in the provider's words, such as none, low or high."),
  headers: z
    .record(
      z.string().regex(/^[\w-]+$/, 'is no name of a header'),
      z.string().regex(/^[ -~]*$/, 'it must be one line of ASCII'),
    )
    .optional()
    .describe('More headers for each request. ${NAME} in a value is that environment variable.'),
  body: z
    .record(z.string(), z.unknown())
    .optional()
    .describe('More fields for each request. A null takes a field out.'),
  contextTokens: z
    .int()
    .min(256)
    .optional()
    .describe("The size of the model's context. The limit of a reply is fitted to it."),
  maxOutputTokens: z.int().min(1).optional().describe('For each reply. Default 8192.'),
  tools: z
    .enum(['auto', 'native', 'text'])
    .optional()
    .describe('How it edits: by tool calls, in a plain-text format, or by either. Default: auto.'),
  retries: z
    .int()
    .min(0)
    .max(10)
    .optional()
    .describe('After a rate limit, a 5xx or a cut stream. Default 3.'),
  timeoutSeconds: z
    .number()
    .positive()
    .max(300)
    .optional()
    .describe('How long the server may be silent. Default 300.'),
  price,
};

export const modelAgents = [
  z.strictObject({
    type: z.literal('ollama'),
    ...fields,
    baseUrl: fields.baseUrl.optional().describe('Default: $OLLAMA_HOST, or else port 11434 of this machine.'),
    contextTokens: z.int().min(256).optional().describe('The size of the context. Default 16384.'),
  }),
  z.strictObject({
    type: z.literal('openai-compatible'),
    ...fields,
    baseUrl: fields.baseUrl.describe('With its version, as in http://127.0.0.1:8080/v1.'),
  }),
  z.strictObject({
    type: z.literal('openai'),
    ...fields,
    baseUrl: fields.baseUrl.optional().describe("Default: OpenAI's own API."),
    apiKeyEnv: variableName
      .default('OPENAI_API_KEY')
      .describe('The environment variable that holds the key.'),
  }),
  z.strictObject({
    type: z.literal('azure'),
    ...fields,
    model: fields.model.describe('The name of the deployment.'),
    baseUrl: fields.baseUrl.describe('As in https://<resource>.openai.azure.com/openai.'),
    apiKeyEnv: variableName.default('AZURE_API_KEY').describe('The environment variable that holds the key.'),
  }),
  z.strictObject({
    type: z.literal('anthropic'),
    ...fields,
    baseUrl: fields.baseUrl.optional().describe("Default: Anthropic's own API."),
    apiKeyEnv: variableName
      .default('ANTHROPIC_API_KEY')
      .describe('The environment variable that holds the key.'),
  }),
] as const;
