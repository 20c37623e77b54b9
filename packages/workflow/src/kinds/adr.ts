import { text } from '../fields/schemas';
import { defineKind } from './kind';

/** It only marks the run. The record is drafted once the checks have passed: see `decisions/`. */
export const adrKind = defineKind({
  key: 'adr',
  fields: {
    adr: text.describe(
      'The title of a decision record. The edits then wait for approval, and leave that record.',
    ),
  },
  describe: ({ adr }) => adr,
  execute: (_, { readOnly }) =>
    Promise.resolve(
      readOnly ? { error: 'a decision record is an edit, and the workflow says "edits: false"' } : {},
    ),
});
