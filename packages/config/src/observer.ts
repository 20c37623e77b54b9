import { z } from 'zod';
import { budgetSchema } from './budget';
import { duration } from './duration';

const HOUR = '(?:[01]?\\d|2[0-4]):[0-5]\\d';

export const observerSchema = z.strictObject({
  enabled: z.boolean().default(false).describe('Let hooks start it in the background.'),
  agent: z.string().optional().describe('Also send the observations to this agent. Default: to none.'),
  minBatch: z.int().min(1).default(20).describe('This many new events wake it, and fewer start no analysis.'),
  interval: duration.default('5m').describe('While it runs, it looks for new events this often.'),
  cooldown: duration.default('1m').describe('The least time from one analysis to the next.'),
  activeHours: z
    .string()
    .regex(new RegExp(`^${HOUR} ?- ?${HOUR}$`), 'it must be two local times, as in 08:00-23:00')
    .optional()
    .describe('It analyses only within these local times, such as 08:00-23:00. Default: at any.'),
  awayAfter: duration.default('30m').describe('It pauses this long after your last prompt. 0s never pauses.'),
  lease: duration.default('30m').describe('How long a silent session keeps it running.'),
  timeout: duration.default('2m').describe('For each call of its agent.'),
  contextTokens: z
    .int()
    .min(2048)
    .optional()
    .describe("The size of its agent's context, which bounds a batch. Default: the agent's, or 16384."),
  budget: budgetSchema
    .optional()
    .describe('What its agent may use in a day. Default: 100 turns in the background.'),
});

export type ObserverSettings = z.output<typeof observerSchema>;
