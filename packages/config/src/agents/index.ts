import { z } from 'zod';
import { clientAgents } from './clients';
import { addedEnv, variableName } from './fields';
import { modelAgents } from './models';

const commandAgent = z.strictObject({
  type: z.literal('command'),
  command: z
    .array(z.string().min(1))
    .min(1)
    .describe(
      'A program and its arguments. It gets the prompt on stdin, may edit files, and answers on stdout.',
    ),
  apiKeyEnv: variableName.optional().describe('The environment variable from which it reads its key.'),
  env: addedEnv,
});

export const agentSchema = z.discriminatedUnion('type', [
  commandAgent,
  ...modelAgents,
  ...clientAgents,
  z.strictObject({ type: z.literal('person') }),
]);
