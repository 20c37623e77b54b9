import { z } from 'zod';

export const variableName = z
  .string()
  .regex(
    /^[A-Z_][A-Z\d_]{0,63}$/i,
    'it must be the name of an environment variable, and never the key itself',
  );

export const addedEnv = z
  .record(z.string(), z.string())
  .optional()
  .describe('Added to its environment. Never put a key here.');

export const price = z
  .strictObject({
    input: z.number().min(0).describe('For the prompt.'),
    output: z.number().min(0).describe('For the reply and its reasoning.'),
    cacheRead: z
      .number()
      .min(0)
      .optional()
      .describe('For input that comes from a cache. Default: a tenth of "input".'),
    cacheWrite: z
      .number()
      .min(0)
      .optional()
      .describe('For input that is written to a cache. Default: 1.25 times "input".'),
  })
  .optional()
  .describe('Dollars for a million tokens. Without it, a cost that the agent does not report is unknown.');
