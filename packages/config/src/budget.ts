import { z } from 'zod';
import { duration } from './duration';

export const budgetSchema = z.strictObject({
  tokens: z.int().min(0).optional().describe('Read and written.'),
  usd: z.number().min(0).optional().describe('Dollars. It holds only an agent whose cost is known.'),
  turns: z.int().min(0).optional().describe('Requests to a model, or runs of a command agent.'),
  time: duration.optional().describe('Spent in agents, such as 20m.'),
});

export type Budget = z.output<typeof budgetSchema>;
