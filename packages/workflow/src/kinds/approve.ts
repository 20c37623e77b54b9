import { z } from 'zod';
import { renderText } from '../expression/evaluate';
import { text } from '../fields/schemas';
import { defineKind } from './kind';

const DEFAULT_QUESTION = 'Go on?';

export const approveKind = defineKind({
  key: 'approve',
  fields: {
    approve: z
      .union([text, z.literal(true)])
      .describe('A question. The run waits here until "knack approve".'),
  },
  describe: ({ approve }) => (approve === true ? DEFAULT_QUESTION : approve),
  load: () => ({ files: [], uncacheable: 'waits for approval' }),
  approval: ({ approve }, { lookup }) => (approve === true ? DEFAULT_QUESTION : renderText(approve, lookup)),
  execute: () => Promise.resolve({}),
});
