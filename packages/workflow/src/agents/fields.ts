import { z } from 'zod';
import { budgetSchema, identifier } from '../fields/schemas';

/** What every kind of task that calls an agent takes. */
export const callingFields = {
  commands: z
    .array(identifier.refine((name) => name !== 'checks', 'that name is taken'))
    .optional()
    .describe('Named commands of .knack/config.json that the agent may run.'),
  budget: budgetSchema.optional().describe('For this task.'),
};
