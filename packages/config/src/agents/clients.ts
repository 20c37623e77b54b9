import { z } from 'zod';
import { addedEnv, price, variableName } from './fields';

function client<Type extends string>(type: Type) {
  return z.strictObject({
    type: z.literal(type),
    model: z
      .string()
      .regex(/^[^-]/, 'it must be the name of a model')
      .optional()
      .describe("Default: the program's own."),
    command: z.array(z.string().min(1)).min(1).optional().describe(`How to start it. Default: ["${type}"].`),
    args: z.array(z.string()).optional().describe('More arguments.'),
    apiKeyEnv: variableName
      .optional()
      .describe('The one environment variable from which it reads its key. Default: any of its usual ones.'),
    env: addedEnv,
    price,
  });
}

export const clientAgents = [
  client('claude'),
  client('codex'),
  client('gemini'),
  client('opencode'),
] as const;
